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

  private static final int REMOVED_AT_ONCE_MAX = 1000;

  private Vstorage() {}

  /** The node's data, or the empty string. */
  public static String data(StateView state, StoragePath path) {
    return NODES.find(state, path.key()).flatMap(text -> text).orElse("");
  }

  /** The node's children, by their last segment. */
  public static StoreMap<Optional<String>> children(StoragePath path) {
    return NODES.under(path.childPrefix());
  }

  /**
   * Removes a node, all below it, and the nodes above that then hold nothing. It does a bounded
   * part of that, and says whether it has finished.
   */
  public static boolean remove(State state, StoragePath path) {
    if (NODES.find(state, path.key()).isEmpty()) {
      return true;
    } else if (removeTree(state, path, REMOVED_AT_ONCE_MAX) < 0) {
      return false;
    }
    for (StoragePath above = path.parent();
        !above.segments().isEmpty()
            && data(state, above).isEmpty()
            && children(above).ids(state, 1).isEmpty();
        above = above.parent()) {
      NODES.remove(state, above.key());
    }
    return true;
  }

  /** Returns how many more nodes may be removed, or -1 if that ran out before this one was. */
  private static int removeTree(State state, StoragePath path, int allowed) {
    int left = allowed;
    for (Bytes child : children(path).ids(state, allowed)) {
      left = removeTree(state, path.child(child.text()), left);
      if (left < 0) {
        return left;
      }
    }
    if (left > 0) {
      NODES.remove(state, path.key());
    }
    return left - 1;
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
