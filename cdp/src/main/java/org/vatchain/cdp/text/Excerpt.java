package org.vatchain.cdp.text;

import com.google.common.base.Ascii;

/** Mentions someone else's text in an error, however long that text is. */
public final class Excerpt {
  private static final int LENGTH_MAX = 80;

  private Excerpt() {}

  public static String quote(String text) {
    return '"' + Ascii.truncate(text, LENGTH_MAX, "...") + '"';
  }
}
