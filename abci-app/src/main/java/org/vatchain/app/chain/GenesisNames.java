package org.vatchain.app.chain;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.TextFiles;
import org.vatchain.cdp.Bytes;

/**
 * The names that genesis.json gives its validators. InitChain does not carry them, and a file must
 * not reach a hash, so they are no part of the state and only queries use them.
 */
final class GenesisNames implements Function<Bytes, String> {
  private final Supplier<Map<String, String>> byKey;

  GenesisNames(Home home) {
    byKey = Suppliers.memoize(() -> read(home.genesisJson()));
  }

  /** Empty for a key that the genesis does not name. */
  @Override
  public String apply(Bytes key) {
    return byKey.get().getOrDefault(Base64.getEncoder().encodeToString(key.array()), "");
  }

  private static Map<String, String> read(Path file) {
    Map<String, String> names = new HashMap<>();
    if (Files.exists(file)) {
      for (JsonNode each : TextFiles.readJson(file).path("validators")) {
        names.put(each.at("/pub_key/value").asText(), each.path("name").asText(""));
      }
    }
    return names;
  }
}
