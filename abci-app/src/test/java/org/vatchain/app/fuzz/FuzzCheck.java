package org.vatchain.app.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.vatchain.cdp.Hash;

/**
 * Fuzzes each target with Jazzer, in a process of its own. The corpus in {@code target/fuzz} grows
 * from run to run. A finding is written among the test resources, where {@link CorpusTest} replays
 * it.
 */
class FuzzCheck {
  /** Of processor time, so that a busy machine does as much as an idle one. */
  private static final int SECONDS = Integer.getInteger("vatchain.fuzzSeconds", 60);

  static Stream<String> targets() {
    String wanted = System.getProperty("vatchain.fuzzTargets", ".*").replace(',', '|');
    return CorpusTest.TARGETS.keySet().stream().filter(name -> name.matches(wanted));
  }

  @ParameterizedTest
  @MethodSource("targets")
  void findsNothing(String name, @TempDir Path scratch) throws IOException, InterruptedException {
    Path corpus = Files.createDirectories(Path.of("target/fuzz", name));
    Target target = CorpusTest.TARGETS.get(name).get();
    for (byte[] seed : target.seeds()) {
      Files.write(corpus.resolve(Hash.of(seed).hex()), seed);
    }
    target.close();

    Path log = Path.of("target/fuzz", name + ".log");
    Process jazzer =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-Djava.io.tmpdir=" + scratch,
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + JazzerEntry.class.getName(),
                "--target_args=" + name,
                "--instrumentation_includes=org.vatchain.**:com.fasterxml.jackson.core.json.**",
                "--reproducer_path=target/fuzz",
                "-artifact_prefix=" + Files.createDirectories(CorpusTest.findings(name)) + "/",
                "--custom_hook_includes=org.vatchain.**",
                "-report_slow_units=120",
                "-max_len=16384",
                "-timeout=120",
                corpus.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      // Starting and instrumenting can take as long as the fuzzing, and do not count.
      while (progress(log).isEmpty()) {
        letRun(jazzer, log);
      }
      for (long end = secondsUsed(jazzer) + SECONDS; secondsUsed(jazzer) < end; ) {
        letRun(jazzer, log);
      }
    } finally {
      // After SIGTERM, it would file the input that it was running as a finding.
      jazzer.destroyForcibly().waitFor();
    }
    System.out.println(name + ": " + Iterables.getLast(progress(log)));
  }

  private static void letRun(Process jazzer, Path log) throws InterruptedException {
    assertThat(jazzer.waitFor(1, TimeUnit.SECONDS))
        .as("whether Jazzer stopped at a finding; see %s", log.toAbsolutePath())
        .isFalse();
  }

  private static long secondsUsed(Process jazzer) {
    return jazzer.info().totalCpuDuration().orElse(Duration.ZERO).toSeconds();
  }

  private static List<String> progress(Path log) throws IOException {
    return Files.readAllLines(log, ISO_8859_1).stream()
        .filter(line -> line.startsWith("#"))
        .toList();
  }
}
