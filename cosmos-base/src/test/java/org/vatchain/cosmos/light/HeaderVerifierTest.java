package org.vatchain.cosmos.light;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.cosmos.light.RecordedChain.BLOCKS;
import static org.vatchain.cosmos.light.RecordedChain.NOW;
import static org.vatchain.cosmos.light.RecordedChain.VERIFIER;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.proto.comet.LightBlock;

/**
 * Compares each verdict with that of CometBFT 0.38.27's own light client, whose first letters are
 * recorded. To record them again, build {@code src/test/go/light} and pass {@code -Djudge=PROGRAM}.
 */
class HeaderVerifierTest {
  /** What no hash covers. CometBFT checks that the proposer is a validator, and no more. */
  private static final Pattern UNSIGNED =
      Pattern.compile(".*(\\.proposer\\.|proposer_priority|total_voting_power).*");

  @TempDir Path directory;

  @Test
  void everyPairOfRealBlocks() throws IOException {
    List<Trial> trials = new ArrayList<>();
    for (int from = 1; from <= BLOCKS.size(); from++) {
      for (int to = 1; to <= BLOCKS.size(); to++) {
        trials.add(real(from + " to " + to, from, RecordedChain.at(to)));
      }
    }
    assertThat(agreedVerdicts("pairs", trials)).containsOnly("VERIFIED", "TOO_FAR", "INVALID");
  }

  @Test
  void everyRealBlockWithEachFieldAltered() throws IOException {
    List<Trial> trials = new ArrayList<>();
    for (int to = 3; to <= BLOCKS.size(); to++) {
      // Of every two blocks, one is next to the trusted one.
      int from = to - 1 - to % 2;
      for (var altered : Alterations.of(RecordedChain.at(to)).entrySet()) {
        if (!UNSIGNED.matcher(altered.getKey()).matches()) {
          trials.add(real(to + altered.getKey(), from, (LightBlock) altered.getValue()));
        }
      }
    }
    List<String> verdicts = agreedVerdicts("altered", trials);
    for (int i = 0; i < trials.size(); i++) {
      if (verdicts.get(i).equals("VERIFIED")) {
        assertThat(trials.get(i).name())
            .as("only a spare vote may change")
            .contains(".signatures[");
      }
    }
  }

  @Test
  void madeUpBlocks() throws IOException {
    MadeUpBlocks blocks = new MadeUpBlocks(1);
    List<Trial> trials = IntStream.range(0, 600).mapToObj(i -> blocks.trial("#" + i)).toList();
    assertThat(agreedVerdicts("made-up", trials))
        .containsOnly("VERIFIED", "TOO_FAR", "EXPIRED", "INVALID");
  }

  @Test
  void sizesAndSharesAreBounded() {
    Voter voter = RecordedChain.block(1).voters().inOrder().get(0);
    assertThatThrownBy(() -> Voters.sorted(Collections.nCopies(Voters.COUNT_MAX + 1, voter)))
        .hasMessage("a block has 1 to 10000 validators, not 10001");
    assertThatThrownBy(() -> Voters.sorted(List.of(voter, voter))).hasMessageContaining("twice");
    assertThatThrownBy(() -> new TrustLevel(1, 4)).hasMessageContaining("from 1/3 to 1");
    assertThatThrownBy(() -> new TrustLevel(4, 3)).hasMessageContaining("from 1/3 to 1");
    assertThat(new TrustLevel(Long.MAX_VALUE - 1, Long.MAX_VALUE).of(1000)).isEqualTo(999);
  }

  private static Trial real(String name, int trusted, LightBlock offered) {
    return new Trial(name, VERIFIER, RecordedChain.at(trusted), offered, NOW);
  }

  private List<String> agreedVerdicts(String name, List<Trial> trials) throws IOException {
    String resource = "verdicts-" + name + ".txt";
    String judge = System.getProperty("judge");
    String theirs =
        judge == null
            ? String.join("", RecordedChain.lines(resource))
            : record(judge, resource, trials);
    List<String> ours = trials.stream().map(Trial::verdict).toList();
    assertThat(theirs).hasSize(ours.size());
    assertThat(IntStream.range(0, ours.size()))
        .filteredOn(i -> ours.get(i).charAt(0) != theirs.charAt(i))
        .map(i -> trials.get(i).name() + ": " + ours.get(i) + ", not " + theirs.charAt(i))
        .isEmpty();
    return ours;
  }

  private String record(String judge, String resource, List<Trial> trials) throws IOException {
    Path input = Files.write(directory.resolve("trials"), Lists.transform(trials, Trial::toJson));
    Process go = new ProcessBuilder(judge, "judge").redirectInput(input.toFile()).start();
    String letters =
        go.inputReader(UTF_8)
            .lines()
            .map(line -> line.substring(0, 1))
            .collect(Collectors.joining());
    Files.write(
        Path.of("src/test/resources/org/vatchain/cosmos/light", resource),
        Splitter.fixedLength(100).split(letters));
    return letters;
  }
}
