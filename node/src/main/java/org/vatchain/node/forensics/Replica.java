package org.vatchain.node.forensics;

import java.util.Map;
import java.util.SortedMap;
import org.vatchain.cdp.Hash;
import org.vatchain.worker.protocol.VatId;

/** A node, as far as its hashes go. Any source can tell this much. */
public interface Replica extends AutoCloseable {
  /** A living vat after a block. */
  record VatAt(String name, long step, Hash hash) {}

  /** All that a block's app hash is made of. */
  record Hashes(Map<String, Hash> stores, Hash kernel, SortedMap<VatId, VatAt> vats) {}

  /** The home or address that the operator gave. */
  String name();

  String chainId();

  long oldest();

  long latest();

  Hash appHash(long height);

  Hashes hashes(long height);

  @Override
  void close();
}
