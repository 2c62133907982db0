package org.vatchain.modules.ibc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.BaseEncoding;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreMap;

/**
 * A store's entries in a genesis, as keys and values in Base64. A chain that starts from an export
 * must keep them, or a new channel with an old id could mint more of the old vouchers.
 *
 * @param tables those that outlive the chain
 */
public record StoreDump(StoreKey store, List<StoreMap<?>> tables) {
  private static final String ENTRIES = "entries";

  /** Writes nothing for a store that was never used. */
  public void export(StateView state, ObjectNode appState) {
    ObjectNode entries = Json.object();
    for (StoreMap<?> typed : tables) {
      StoreMap<Bytes> table = table(typed.prefix());
      table
          .allIds(state)
          .forEach(id -> entries.put(base64(table.key(id)), base64(table.get(state, id))));
    }
    if (!entries.isEmpty()) {
      appState.putObject(store.name()).set(ENTRIES, entries);
    }
  }

  public void load(State state, Fields appState) {
    appState
        .optional(
            store.name(), own -> new Fields(own, List.of(ENTRIES)).required(ENTRIES, this::read))
        .ifPresent(
            entries -> entries.forEach((key, value) -> table(Bytes.EMPTY).put(state, key, value)));
  }

  private Map<Bytes, Bytes> read(JsonNode entries) {
    Map<Bytes, Bytes> read = new TreeMap<>();
    for (Map.Entry<String, JsonNode> entry : entries.properties()) {
      Bytes key = bytes(entry.getKey());
      if (tables.stream().map(StoreMap::prefix).noneMatch(key::startsWith)) {
        throw new BadInput("the store has no key such as " + key);
      }
      read.put(key, bytes(Fields.text(entry.getValue())));
    }
    return read;
  }

  private StoreMap<Bytes> table(Bytes prefix) {
    return new StoreMap<>(store, prefix, value -> value, value -> value);
  }

  private static String base64(Bytes bytes) {
    return BaseEncoding.base64().encode(bytes.array());
  }

  private static Bytes bytes(String base64) {
    byte[] decoded =
        BaseEncoding.base64().canDecode(base64)
            ? BaseEncoding.base64().decode(base64)
            : new byte[0];
    if (decoded.length == 0) {
      throw new BadInput(Text.quote(base64) + " is not one or more bytes in Base64");
    }
    return Bytes.wrap(decoded);
  }
}
