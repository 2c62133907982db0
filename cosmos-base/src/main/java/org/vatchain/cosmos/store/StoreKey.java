package org.vatchain.cosmos.store;

import static com.google.common.base.Preconditions.checkArgument;

import org.vatchain.cdp.Bytes;

/**
 * A store under the app hash.
 *
 * @param name orders it there, and names it in proofs
 * @param id marks its rows on the disk. Neither this nor the name may ever change
 */
public record StoreKey(String name, int id) {
  /** The top bit marks the rows of a store's tree, and the last value those of the roots. */
  static final int ID_MAX = 126;

  public StoreKey {
    checkArgument(id >= 1 && id <= ID_MAX, "the store %s has the id %s", name, id);
  }

  /** A key of this store, as a {@link StateView} takes it. */
  public Bytes qualify(Bytes key) {
    return Bytes.wrap(new byte[] {(byte) id}).concat(key);
  }

  /** Where the rows of this store's tree begin. */
  Bytes treePrefix() {
    return Bytes.wrap(new byte[] {(byte) (0x80 | id)});
  }

  @Override
  public String toString() {
    return name;
  }
}
