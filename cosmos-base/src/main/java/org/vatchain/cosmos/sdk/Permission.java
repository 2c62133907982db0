package org.vatchain.cosmos.sdk;

import com.google.common.base.Ascii;

/** What a module's account may do, besides holding and moving coins. */
public enum Permission {
  MINTER,
  BURNER,
  STAKING;

  /** As the SDK writes it. */
  @Override
  public String toString() {
    return Ascii.toLowerCase(name());
  }
}
