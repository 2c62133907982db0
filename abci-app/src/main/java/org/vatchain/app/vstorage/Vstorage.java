package org.vatchain.app.vstorage;

import java.util.Optional;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreMap;

/** The {@code vstorage} store. Agoric's clients read its keys and values raw. */
public final class Vstorage {
  public static final StoreKey STORE = new StoreKey("vstorage", 5);

  private static final Bytes DATA_MARK = Bytes.wrap(new byte[] {0});
  private static final Bytes NO_DATA = Bytes.wrap(new byte[] {(byte) 0xFF});

  /** By {@link StoragePath#key}. A node that only has children holds no text. */
  public static final StoreMap<Optional<String>> NODES =
      new StoreMap<>(
          STORE,
          Bytes.EMPTY,
          text -> text.map(data -> DATA_MARK.concat(Bytes.of(data))).orElse(NO_DATA),
          value -> value.equals(NO_DATA) ? Optional.empty() : Optional.of(value.skip(1).text()));

  private Vstorage() {}

  /** The node's data, or the empty string. */
  public static String data(StateView state, StoragePath path) {
    return NODES.find(state, path.key()).flatMap(text -> text).orElse("");
  }

  /** The node's children, by their last segment. */
  public static StoreMap<Optional<String>> children(StoragePath path) {
    return NODES.under(path.childPrefix());
  }

  static void set(State state, StoragePath path, String data) {
    NODES.put(state, path.key(), Optional.of(data));
    StoragePath above = path.parent();
    while (!above.segments().isEmpty() && state.get(STORE.qualify(above.key())) == null) {
      NODES.put(state, above.key(), Optional.empty());
      above = above.parent();
    }
  }
}
