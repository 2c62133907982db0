package org.vatchain.app.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.LongStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Shows that the simulator can fail: each bug is compiled, and put in front of the real class. */
final class PlantedBugsCheck {
  private static final int SEEDS_MAX = 500;
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  @TempDir Path scratch;

  @ParameterizedTest
  @EnumSource
  void isCaughtAndReplaysFromItsSeed(PlantedBug bug) throws Exception {
    String source = bug.plantIn(scratch).toString();
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-parameters",
                    "-cp",
                    CLASS_PATH,
                    "-d",
                    scratch.toString(),
                    source))
        .isZero();

    String failure = firstFailure(1, SEEDS_MAX);
    long seed = Long.parseLong(Splitter.on(' ').splitToList(failure).get(1));

    assertThat(firstFailure(seed, seed)).isEqualTo(failure);
    System.out.println(bug + ": " + failure);
  }

  private String firstFailure(long first, long last) throws IOException {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Process process =
        new ProcessBuilder(
                java.toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                scratch + ":" + CLASS_PATH,
                Seeds.class.getName(),
                scratch.toString(),
                Long.toString(first),
                Long.toString(last))
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(output).as("what seeds %s to %s found", first, last).startsWith("seed ");
    return output.strip();
  }

  /** Prints the first failure among a range of seeds. */
  static final class Seeds {
    private Seeds() {}

    public static void main(String[] arguments) {
      try {
        LongStream.rangeClosed(Long.parseLong(arguments[1]), Long.parseLong(arguments[2]))
            .forEach(seed -> Simulation.run(seed, Path.of(arguments[0])));
      } catch (AssertionError e) {
        System.out.println(
            e.getMessage() + ": " + e.getCause().toString().lines().findFirst().orElseThrow());
      }
    }
  }
}
