package org.vatchain.cosmos.store;

import org.vatchain.cdp.Bytes;

/** Reads and changes the stores. */
public interface State extends StateView {
  /** The value must not be empty, since ICS-23 could prove neither it nor a gap beside it. */
  void put(Bytes key, Bytes value);

  void remove(Bytes key);
}
