package org.vatchain.node.home;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.CometRecords;
import org.vatchain.node.cometbft.GenesisDocument;
import org.vatchain.node.cometbft.SignRecord;

/**
 * Whether the record of the last vote keeps the home's key from signing twice, and lets it sign.
 */
record SignerCheck(CometHome home, GenesisDocument genesis, UnaryOperator<String> command) {
  /** {@code hasPeers} tells whether it could fetch blocks that it lacks. */
  Optional<Diagnosis> diagnosis(Optional<CometRecords> blocks, boolean hasPeers) {
    Path file = home.lastSignedFile();
    SignRecord signed = home.lastSigned().orElse(null);
    if (signed == null) {
      return unguarded(
          file + (Files.exists(file) ? " is empty or damaged" : " is missing"), blocks);
    } else if (blocks.isEmpty()) {
      return Optional.empty();
    }
    CometRecords records = blocks.get();
    OptionalLong seen = records.lastSignedBy(home.validatorKey(), signed.height());
    if (seen.isPresent()) {
      return unguarded(
          "%s is from an earlier time: it ends at height %s, and this key has signed block %s"
              .formatted(file, signed.height(), seen.getAsLong()),
          blocks);
    }
    // Only from its write-ahead log can CometBFT take up a height in which it has voted.
    boolean resumes = signed.leavesHeightOpen() && Files.exists(home.writeAheadLog());
    long next = records.lastBlock() == 0 ? genesis.initialHeight() : records.lastBlock() + 1;
    if (signed.height() < next + (resumes ? 1 : 0) || hasPeers || !decidesAlone(records)) {
      return Optional.empty();
    }
    String problem =
        "%s is from a later time: this key has signed at height %s, the blocks end at %s, and there is no peer to fetch the rest from"
            .formatted(file, signed.height(), records.lastBlock());
    return Optional.of(
        new Diagnosis(
            new Finding("signer", problem),
            "Start with --peers, or restore a later dump. If nobody has those blocks, give them up"
                + " with: "
                + command.apply("comet sign-after " + records.lastBlock() + " --force")));
  }

  private Optional<Diagnosis> unguarded(String problem, Optional<CometRecords> blocks) {
    String here =
        blocks
            .map(records -> " (%s, if no node is further)".formatted(records.lastBlock()))
            .orElse("");
    return Optional.of(
        new Diagnosis(
            new Finding("signer", problem),
            "So that it signs nothing twice, stop any other node with this key, and give the"
                + " chain's latest height%s to: %s"
                    .formatted(here, command.apply("comet sign-after HEIGHT"))));
  }

  private boolean decidesAlone(CometRecords records) {
    Map<String, Long> powers =
        records.stateHeight() > 0
            ? records.powers()
            : genesis.validators().stream()
                .collect(
                    Collectors.toMap(
                        each -> each.key().address(), GenesisDocument.Validator::power));
    long total = powers.values().stream().mapToLong(Long::longValue).sum();
    return 3 * powers.getOrDefault(home.validatorKey().address(), 0L) > 2 * total;
  }
}
