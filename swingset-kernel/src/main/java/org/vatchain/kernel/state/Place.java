package org.vatchain.kernel.state;

/** Where a child that has work to do is. */
public enum Place {
  IN_LINE,
  SEATED
}
