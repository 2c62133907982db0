package org.vatchain.cli.e2e;

/** Every build runs these tests small, and {@code -Dvatchain.full} runs them at full size. */
final class Size {
  static final boolean FULL = Boolean.getBoolean("vatchain.full");

  private Size() {}

  static int of(int small, int full) {
    return FULL ? full : small;
  }
}
