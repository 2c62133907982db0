package org.vatchain.app.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.vatchain.cdp.disk.Directories;

/** Replays each fuzz target's seeds, a few changes to them, and all that fuzzing has found. */
class CorpusTest {
  static final ImmutableMap<String, Supplier<Target>> TARGETS =
      ImmutableMap.of(
          "codec", CodecTarget::new,
          "frames", FramesTarget::new,
          "transactions", TransactionsTarget::new,
          "smallcaps", SmallcapsTarget::new,
          "bundles", BundlesTarget::new,
          "snapshots", SnapshotsTarget::new);

  private static final int CHANGES_PER_SEED = 30;

  static Set<String> targets() {
    return TARGETS.keySet();
  }

  static Path findings(String target) {
    return Path.of("src/test/resources/fuzz", target);
  }

  @ParameterizedTest
  @MethodSource("targets")
  void acceptsItsSeedsAndSurvivesTheRest(String name) throws IOException {
    Target target = TARGETS.get(name).get();
    Random random = new Random(1);
    try {
      for (byte[] seed : target.seeds()) {
        target.parse(seed);
        for (int i = 0; i < CHANGES_PER_SEED; i++) {
          byte[] changed =
              Arrays.copyOf(seed, i % 5 == 0 ? 1 + random.nextInt(seed.length) : seed.length);
          changed[random.nextInt(changed.length)] = (byte) random.nextInt();
          target.accepts(changed);
        }
      }
      for (Path finding : Directories.list(findings(name))) {
        assertThat(target.accepts(Files.readAllBytes(finding))).as("%s", finding).isFalse();
      }
    } finally {
      target.close();
    }
  }
}
