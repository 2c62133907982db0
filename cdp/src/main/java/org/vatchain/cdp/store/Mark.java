package org.vatchain.cdp.store;

import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;

/**
 * A position in a journal.
 *
 * @param entries how many entries come before it
 * @param bytes their uncompressed size
 * @param chain their running hash
 */
public record Mark(long entries, long bytes, Hash chain) {
  static final Mark ORIGIN = new Mark(0, 0, Hash.ZERO);

  Mark after(Bytes entry) {
    return new Mark(entries + 1, bytes + entry.size(), chain.chain(entry.array()));
  }
}
