package org.vatchain.cli.author;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.kernel.solo.SoloChain;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;

/** A draft on the real engine: it computes what its source says, and its errors have its lines. */
class ErrorLinesTest {
  private static final String SOURCE =
      TextFiles.read(Path.of("src/test/resources/vats/mistakes.js"));

  @TempDir static Path directory;
  private static final List<String> console = new ArrayList<>();
  private static Bundle bundle;
  private static SoloChain chain;

  @BeforeAll
  static void start() {
    bundle = draft("here");
    VatSpec vat = new VatSpec("v", new Code.JavaScript(bundle.id()), "{}", false, false, true);
    chain =
        SoloChain.start(
            directory.resolve("chain"),
            AppConfig.DEFAULT.kernelOptions(),
            new Action.Genesis(
                KernelParams.DEFAULT,
                List.of(new Action.NamedBundle(null, bundle)),
                List.of(vat),
                "v"),
            report -> {
              if (report instanceof Report.Console line) {
                console.add(line.text());
              }
            });
  }

  @BeforeEach
  void clearConsole() {
    console.clear();
  }

  @AfterAll
  static void stop() {
    chain.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "plain",
        "viaHelper",
        "inAChain",
        "afterItsArguments",
        "inAnObject",
        "inATag",
        "inParameters",
        "inALoopTest",
        "inABranch",
        "beforeFinally",
        "rethrown",
        "afterAwait"
      })
  void anErrorIsLoggedOnceWithItsLine(String method) {
    assertThat(chain.call("v", method, "[]").fulfilled()).isFalse();

    assertThat(console).singleElement().asString().startsWith(placeOf("//.* " + method) + ": ");
  }

  @Test
  void theCallersFollow() {
    chain.call("v", "viaHelper", "[]");

    assertThat(console)
        .containsExactly(placeOf("'deep'") + ": Error: deep (from " + placeOf("viaHelper:") + ")");
  }

  @Test
  void soundCodeRunsAsWrittenAndLogsNothing() {
    assertThat(chain.call("v", "sound", "[]").json()).isEqualTo("[8,[1,2],6,\"4\"]");
    assertThat(chain.call("v", "caught", "[]").json()).isEqualTo("\"fine\"");
    assertThat(console).isEmpty();
  }

  @Test
  void aDraftDoesNotDependOnWhereItLies() {
    assertThat(draft("far/away")).isEqualTo(bundle);
  }

  /** Saved as on Windows, which must shift no line. */
  private static Bundle draft(String place) {
    Path file = directory.resolve(place).resolve("mistakes.js");
    HomeFiles.write(file, "\uFEFF" + SOURCE.replace("\n", "\r\n"));
    return Bundler.draft(file).bundle().get();
  }

  private static String placeOf(String pattern) {
    List<String> lines = SOURCE.lines().toList();
    return "mistakes.js:"
        + IntStream.rangeClosed(1, lines.size())
            .filter(number -> lines.get(number - 1).matches(".*" + pattern + ".*"))
            .findFirst()
            .orElseThrow();
  }
}
