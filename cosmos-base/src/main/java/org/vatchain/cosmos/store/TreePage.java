package org.vatchain.cosmos.store;

import java.util.List;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.codec.Codec;

/**
 * Four levels of a tree in one row, so that a change rewrites a quarter as many rows. Its key is
 * the tree's prefix, and then one byte for each slot on the way down to it.
 */
record TreePage(List<Subtree> slots) {
  static final int WIDTH = 16;

  static final Codec<TreePage> CODEC = Codec.of(TreePage.class);

  static TreePage read(StateView rows, Bytes key) {
    Bytes row = rows.get(key);
    if (row == null) {
      throw new LocalFault("the host's store has lost the tree page " + key.hex());
    }
    return CODEC.decode(row);
  }

  static Bytes keyBelow(Bytes key, int slot) {
    return key.concat(Bytes.wrap(new byte[] {(byte) slot}));
  }

  /** The slot that a key's hash falls in, in a page so many pages below the top one. */
  static int slotOf(Hash path, int depth) {
    return (path.bytes().array()[depth / 2] >> (depth % 2 == 0 ? 4 : 0)) & 0xF;
  }

  void write(State rows, Bytes key) {
    rows.put(key, CODEC.encode(this));
  }
}
