package org.vatchain.app.store;

import com.google.common.base.Ascii;
import java.util.Optional;
import java.util.stream.Stream;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;

/** The stores under the app hash, in the order of their names. */
public enum StoreName {
  ACC(1),
  BANK(2),
  GOV(3),
  SWINGSET(4),
  VSTORAGE(5);

  private final byte id;

  StoreName(int id) {
    this.id = (byte) id;
  }

  public static Optional<StoreName> named(String name) {
    return Stream.of(values()).filter(store -> store.toString().equals(name)).findFirst();
  }

  /** The store that a key from {@link #qualify} is in. */
  static StoreName of(Bytes qualified) {
    for (StoreName store : values()) {
      if (qualified.size() > 1 && qualified.array()[0] == store.id) {
        return store;
      }
    }
    throw new BadInput("the key " + qualified + " is in no store");
  }

  /** A key of this store, as a {@link StateView} takes it. */
  public Bytes qualify(Bytes key) {
    return Bytes.wrap(new byte[] {id}).concat(key);
  }

  /** Where the rows of this store's tree begin. */
  Bytes treePrefix() {
    return Bytes.wrap(new byte[] {(byte) (0x80 | id)});
  }

  @Override
  public String toString() {
    return Ascii.toLowerCase(name());
  }
}
