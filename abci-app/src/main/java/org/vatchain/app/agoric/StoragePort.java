package org.vatchain.app.agoric;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.BiConsumer;
import org.vatchain.app.bridge.Bridge;
import org.vatchain.app.bridge.Port;
import org.vatchain.app.swingset.VatStorage;
import org.vatchain.app.vstorage.RemovalBudget;
import org.vatchain.app.vstorage.StoragePath;
import org.vatchain.app.vstorage.StorageWriter;
import org.vatchain.app.vstorage.Vstorage;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.tx.Context;

/** Lets the stack write anywhere in vstorage. */
final class StoragePort implements Port {
  static final String NAME = "storage";

  private final Context context;
  private final StorageWriter writer;

  StoragePort(Context context) {
    this.context = context;
    writer = new StorageWriter(context.state(), new RemovalBudget());
  }

  @Override
  public String answer(JsonNode message) {
    JsonNode args = message.path("args");
    return switch (message.path("method").asText()) {
      case "append" -> write(args, writer::append);
      case "set", "legacySet", "setWithoutNotify" -> write(args, writer::set);
      case "getStoreKey" -> Vstorage.storeKeyJson(path(args.path(0)));
      default -> throw new Refused("storage has only append, set and getStoreKey");
    };
  }

  @Override
  public void finish() {
    writer.finish(context.block().height(), context.events());
  }

  /** Each entry is a path and a value. With no value, it deletes. */
  private String write(JsonNode entries, BiConsumer<StoragePath, String> how) {
    for (JsonNode entry : entries) {
      StoragePath path = path(entry.path(0));
      claim(path);
      Refused.unlessValid(
          "a value is a string, and one path takes at most 1 MiB in a block",
          () -> {
            how.accept(path, entry.hasNonNull(1) ? Fields.text(entry.get(1)) : "");
            return path;
          });
    }
    return "true";
  }

  /** Whatever a vat of that name had published there would pass for the stack's. */
  private void claim(StoragePath path) {
    List<String> segments = path.segments();
    if (segments.size() > 1
        && segments.get(0).equals("published")
        && !Bridge.hasClaimed(context.state(), segments.get(1))) {
      Bridge.claim(context.state(), segments.get(1));
      VatStorage.clear(context, segments.get(1));
    }
  }

  private static StoragePath path(JsonNode text) {
    String rule = "a storage path is 1 to 32 segments of letters, digits, _ and -";
    StoragePath path = Refused.unlessValid(rule, () -> StoragePath.parse(Fields.text(text)));
    if (path.segments().isEmpty()) {
      throw new Refused(rule);
    }
    return path;
  }
}
