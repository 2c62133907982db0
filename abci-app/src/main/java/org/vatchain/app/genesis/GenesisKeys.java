package org.vatchain.app.genesis;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableListMultimap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.Map;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.module.Fields;

/**
 * The keys of CometBFT's part of genesis.json. CometBFT passes over one that it does not know, so a
 * misspelt parameter would be zero, and nobody would be told.
 */
public final class GenesisKeys {
  /** By the key of the object, or of the list of objects, that has them. */
  private static final ImmutableListMultimap<String, String> KNOWN =
      ImmutableListMultimap.<String, String>builder()
          .putAll(
              "",
              "genesis_time",
              "chain_id",
              "initial_height",
              "consensus_params",
              "validators",
              "app_hash",
              "app_state")
          .putAll("consensus_params", "block", "evidence", "validator", "version", "abci")
          .putAll("block", "max_bytes", "max_gas")
          .putAll("evidence", "max_age_num_blocks", "max_age_duration", "max_bytes")
          .putAll("validator", "pub_key_types")
          .putAll("version", "app")
          .putAll("abci", "vote_extensions_enable_height")
          .putAll("validators", "address", "pub_key", "power", "name")
          .putAll("pub_key", "type", "value")
          .build();

  private static final List<String> SDK_KEYS = List.of("consensus", "app_name", "app_version");

  private GenesisKeys() {}

  /** Refuses an unknown key. The error begins with {@code source}. */
  public static void check(String source, JsonNode document) {
    if (SDK_KEYS.stream().anyMatch(document::has)) {
      throw new BadInput(
          source
              + " is laid out as the Cosmos SDK 0.50 writes it, which CometBFT cannot read: move"
              + " consensus.params to consensus_params and consensus.validators to validators, put"
              + " initial_height in quotes, and take out consensus, app_name and app_version");
    }
    Fields.within(source, () -> checked("", document));
  }

  @CanIgnoreReturnValue
  private static JsonNode checked(String key, JsonNode node) {
    if (node.isArray()) {
      node.forEach(item -> checked(key, item));
    } else if (node.isObject() && KNOWN.containsKey(key)) {
      Fields.requireKnown(node, KNOWN.get(key));
      for (Map.Entry<String, JsonNode> field : node.properties()) {
        Fields.within(field.getKey(), () -> checked(field.getKey(), field.getValue()));
      }
    }
    return node;
  }
}
