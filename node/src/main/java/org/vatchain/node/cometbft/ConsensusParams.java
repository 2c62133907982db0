package org.vatchain.node.cometbft;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Set;
import java.util.stream.Collectors;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Text;

/**
 * Refuses those of a genesis's {@code consensus_params} that CometBFT would refuse at its start.
 */
final class ConsensusParams {
  /** CometBFT's own defaults, written out so that an operator finds them. */
  static final String DEFAULTS =
      """
      {
        "block": {"max_bytes": "22020096", "max_gas": "-1"},
        "evidence": {
          "max_age_num_blocks": "100000",
          "max_age_duration": "172800000000000",
          "max_bytes": "1048576"
        },
        "validator": {"pub_key_types": ["ed25519"]}
      }
      """;

  private static final long BLOCK_BYTES_MAX = 100 << 20;

  private ConsensusParams() {}

  static void check(JsonNode genesis) {
    number(genesis, "initial_height", 0, Long.MAX_VALUE);
    if (!genesis.hasNonNull("consensus_params")) {
      return;
    }
    long blockBytes = number(genesis, "consensus_params.block.max_bytes", -1, BLOCK_BYTES_MAX);
    if (blockBytes == 0) {
      throw new BadInput("consensus_params.block.max_bytes must be given, and not be 0");
    }
    number(genesis, "consensus_params.block.max_gas", -1, Long.MAX_VALUE);
    number(genesis, "consensus_params.evidence.max_age_num_blocks", 1, Long.MAX_VALUE);
    number(genesis, "consensus_params.evidence.max_age_duration", 1, Long.MAX_VALUE);
    number(genesis, "consensus_params.version.app", 0, Long.MAX_VALUE);
    number(genesis, "consensus_params.abci.vote_extensions_enable_height", 0, Long.MAX_VALUE);
    long evidenceBytes = number(genesis, "consensus_params.evidence.max_bytes", 0, BLOCK_BYTES_MAX);
    if (blockBytes > 0 && evidenceBytes > blockBytes) {
      throw new BadInput(
          "in consensus_params, evidence.max_bytes must not be over block.max_bytes");
    }
    JsonNode keyTypes = genesis.at("/consensus_params/validator/pub_key_types");
    Set<String> types = keyTypes.valueStream().map(JsonNode::asText).collect(Collectors.toSet());
    if (!keyTypes.isArray()
        || !types.contains("ed25519")
        || !Set.of("ed25519", "secp256k1", "ml_dsa_65").containsAll(types)) {
      throw new BadInput(
          "consensus_params.validator.pub_key_types must be [\"ed25519\"], which is what validators use");
    }
  }

  /** CometBFT reads a 64-bit number only from a string, and one that is left out as 0. */
  @CanIgnoreReturnValue
  private static long number(JsonNode genesis, String path, long least, long most) {
    JsonNode field = genesis.at("/" + path.replace('.', '/'));
    boolean absent = field.isMissingNode() || field.isNull();
    Long value =
        absent
            ? Long.valueOf(0)
            : field.asText().matches("-?(0|[1-9][0-9]*)") && field.isTextual()
                ? Longs.tryParse(field.asText())
                : null;
    if (value == null) {
      String unit = path.endsWith("duration") ? " of nanoseconds" : "";
      throw new BadInput(
          "%s is a whole number%s in quotes, not %s"
              .formatted(path, unit, Text.shorten(field.toString(), 100)));
    } else if (value < least || value > most) {
      throw new BadInput(
          "%s must be given as %s or more%s"
              .formatted(path, least, most == Long.MAX_VALUE ? "" : ", and at most " + most));
    }
    return value;
  }
}
