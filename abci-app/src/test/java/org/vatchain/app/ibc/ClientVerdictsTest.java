package org.vatchain.app.ibc;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.protobuf.Any;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.modules.ibc.IbcStore;
import org.vatchain.proto.ibc.tendermint.ClientState;

/**
 * Holds the light client to the verdicts of ibc-go's, which is CometBFT's within, and to the bytes
 * that it stores. With {@code -Djudge=PROGRAM}, built from src/test/go/ibc, they are recorded anew.
 */
class ClientVerdictsTest {
  private static final Path VERDICTS =
      Path.of("src/test/resources/org/vatchain/app/ibc/verdicts.txt");
  private static final int TRIALS = 300;

  @TempDir Path directory;

  private final Set<String> reasons = new TreeSet<>();

  @Test
  void everyVerdictIsThatOfIbcGo() throws IOException {
    List<List<Desk.Step>> trials =
        LongStream.range(0, TRIALS).mapToObj(seed -> ClientTrial.draw(seed * 7919)).toList();
    String judge = System.getProperty("judge");
    if (judge != null) {
      record(judge, trials);
    }

    List<String> ours = trials.stream().map(this::verdict).toList();

    assertThat(ours).isEqualTo(Files.readAllLines(VERDICTS));
    assertThat(ours).filteredOn(line -> line.contains("F")).hasSizeGreaterThan(TRIALS / 10);
    assertThat(String.join("\n", reasons))
        .contains(
            "its time is in the future",
            "its validators are not those that the trusted block announced",
            "too few of the trusted validators",
            "not of over two thirds",
            "past the trusting period",
            "status is Expired",
            "status is Frozen",
            "the headers do not conflict",
            "no later than the trusted block",
            "of another chain",
            "a trust level is from",
            "upgradedC");
  }

  private String verdict(List<Desk.Step> trial) {
    Desk desk = new Desk("near-1");
    StringBuilder letters = new StringBuilder();
    for (Desk.Step step : trial) {
      Optional<SdkError> refusal = desk.run(step);
      refusal.map(SdkError::log).ifPresent(reasons::add);
      letters.append(refusal.isPresent() ? 'R' : isFrozen(desk) ? 'F' : 'A');
    }
    // The client's state and then its consensus states, whose heights all have two digits.
    Hasher digest = Hashing.sha256().newHasher();
    desk.entries(IbcStore.KEY, "clients/")
        .values()
        .forEach(value -> digest.putBytes(value.array()));
    return letters + " " + digest.hash().toString().substring(0, 8);
  }

  private static boolean isFrozen(Desk desk) {
    Any stored = IbcStore.clientState(ClientTrial.CLIENT).get(desk.state);
    return ((ClientState) TestChain.RULES.unpack(stored)).getFrozenHeight().getRevisionHeight() > 0;
  }

  private void record(String judge, List<List<Desk.Step>> trials) throws IOException {
    List<String> lines = new ArrayList<>();
    for (List<Desk.Step> trial : trials) {
      ArrayNode steps = Json.array();
      trial.forEach(
          step ->
              steps
                  .addObject()
                  .put("Time", step.time().toString())
                  .put("Message", Any.pack(step.message(), "/").toByteArray()));
      lines.add(steps.toString());
    }
    Path input = Files.write(directory.resolve("trials"), lines);
    Process go =
        new ProcessBuilder(judge)
            .redirectInput(input.toFile())
            .redirectOutput(VERDICTS.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    assertThat(go.onExit().join().exitValue()).isZero();
  }
}
