package org.vatchain.cdp.text;

/**
 * Mentions someone else's text in an error that may reach a hash. Unlike {@link Text#quote}, it
 * escapes nothing, and can change only with the app version.
 */
public final class Excerpt {
  private static final int LENGTH_MAX = 80;

  private Excerpt() {}

  public static String quote(String text) {
    return '"' + Text.shorten(text, LENGTH_MAX) + '"';
  }
}
