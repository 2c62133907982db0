package org.vatchain.app.vstorage;

import java.util.Optional;
import java.util.function.Consumer;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Json;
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

  /** Reads the key alone, since a transaction pays for each byte that it reads. */
  public static boolean exists(StateView state, StoragePath path) {
    return NODES.ids(state, path.key(), false, 1).contains(path.key());
  }

  /** The node's data, or the empty string. */
  public static String data(StateView state, StoragePath path) {
    return NODES.find(state, path.key()).flatMap(text -> text).orElse("");
  }

  /**
   * Where a client finds a node by {@code abci_query}, as the JSON of Agoric's {@code getStoreKey}.
   */
  public static String storeKeyJson(StoragePath path) {
    return Json.object()
        .put("storeName", STORE.name())
        .put("storeSubkey", path.key().text())
        .put("dataPrefixBytes", DATA_MARK.text())
        // Agoric writes NO_DATA as text, in which it is no character.
        .put("noDataValue", "\uFFFD")
        .toString();
  }

  /** The node's children, by their last segment. */
  public static StoreMap<Optional<String>> children(StoragePath path) {
    return NODES.under(path.childPrefix());
  }

  /**
   * Removes a node, all below it, and the nodes above that then hold nothing. It stops after {@code
   * allowed} nodes, and says whether it has finished.
   */
  static boolean remove(
      State state, StoragePath path, int allowed, Consumer<StoragePath> beforeRemoval) {
    if (NODES.find(state, path.key()).isEmpty()) {
      return true;
    } else if (removeTree(state, path, allowed, beforeRemoval) < 0) {
      return false;
    }
    prune(state, path.parent());
    return true;
  }

  /** Removes a node if it holds nothing, and so on upwards. */
  private static void prune(State state, StoragePath path) {
    for (StoragePath node = path;
        !node.segments().isEmpty()
            && data(state, node).isEmpty()
            && children(node).ids(state, 1).isEmpty();
        node = node.parent()) {
      NODES.remove(state, node.key());
    }
  }

  /** Returns how many more nodes may be removed, or -1 if that ran out before this one was. */
  private static int removeTree(
      State state, StoragePath path, int allowed, Consumer<StoragePath> beforeRemoval) {
    int left = allowed;
    for (Bytes child : children(path).ids(state, allowed)) {
      left = removeTree(state, path.child(child.text()), left, beforeRemoval);
      if (left < 0) {
        return left;
      }
    }
    if (left > 0) {
      beforeRemoval.accept(path);
      NODES.remove(state, path.key());
    }
    return left - 1;
  }

  /** Empty data is none. */
  static void set(State state, StoragePath path, String data) {
    if (data.isEmpty()) {
      NODES.put(state, path.key(), Optional.empty());
      prune(state, path);
      return;
    }
    NODES.put(state, path.key(), Optional.of(data));
    StoragePath above = path.parent();
    while (!above.segments().isEmpty() && state.get(STORE.qualify(above.key())) == null) {
      NODES.put(state, above.key(), Optional.empty());
      above = above.parent();
    }
  }
}
