package org.vatchain.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.vatchain.cdp.Hash;
import org.vatchain.worker.protocol.Program;
import org.vatchain.xs.process.XsEngine;

/**
 * Runs each scenario here, and again on another JDK with an engine for the other CPU, under
 * emulation. It needs what {@code .ci/long} installs, so it runs only when named.
 */
class ScenarioPortabilityCheck {
  private static final String CPU =
      System.getProperty("os.arch").equals("aarch64") ? "x86_64" : "aarch64";
  private static final String TARGET = CPU + "-linux-gnu";
  private static final String EMULATOR = "qemu-" + CPU + " -L /usr/" + TARGET;

  private static final String OTHER_JDK = System.getProperty("vatchain.otherJdk", "");
  private static final String NAMES = System.getProperty("vatchain.scenarios", ".*");

  /** First on the class path, this hides the installed engine. */
  private static final Path OTHER_ENGINE = Path.of("target/other-engine").toAbsolutePath();

  @TempDir Path home;

  @BeforeAll
  static void buildTheOtherEngine() throws Exception {
    assertThat(Path.of(OTHER_JDK, "bin/java"))
        .as("the JDK that -Dvatchain.otherJdk names")
        .isExecutable();
    Path built = OTHER_ENGINE.resolve("built");
    ProcessBuilder build =
        new ProcessBuilder("sh", "../xs-engine/src/main/engine/build.sh", built.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    build.environment().put("CC", TARGET + "-gcc");
    build.environment().put("EMULATOR", EMULATOR);
    assertThat(build.start().waitFor()).isZero();
    built = built.resolve(Program.XSNAP_2);

    Path resources = OTHER_ENGINE.resolve(XsEngine.class.getPackageName().replace('.', '/'));
    Path version = Files.createDirectories(resources.resolve(Program.XSNAP_2));
    String launcher =
        "#!/bin/sh\nVATD_ENGINE_SANDBOX=off exec %s '%s/xs-worker' \"$@\"\n"
            .formatted(EMULATOR, built);
    Files.writeString(version.resolve("xs-worker"), launcher);
    Files.copy(built.resolve("boot.heap"), version.resolve("boot.heap"), REPLACE_EXISTING);
    // This file names the engine's directory in the user's cache.
    Files.writeString(
        resources.resolve("SHA256SUMS"),
        Files.readString(built.resolveSibling("SHA256SUMS")) + launcher);
  }

  static List<String> scenarios() throws IOException {
    try (Stream<Path> directories = Files.list(Scenario.RESOURCES.resolve("scenarios"))) {
      return directories
          .filter(directory -> Files.exists(directory.resolve("expect.json")))
          .map(directory -> directory.getFileName().toString())
          .filter(name -> name.matches(NAMES))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("scenarios")
  void aScenarioGivesOneHash(String name) throws Exception {
    Hash here = Scenario.load(name).run(home.resolve("here"), KernelOptions.parallel());
    Path there = home.resolve("there");
    Process other =
        new ProcessBuilder(
                Path.of(OTHER_JDK, "bin/java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                OTHER_ENGINE + ":" + System.getProperty("java.class.path"),
                Elsewhere.class.getName(),
                name,
                there.toString())
            .redirectErrorStream(true)
            .start();
    String said = new String(other.getInputStream().readAllBytes(), UTF_8);

    assertThat(other.waitFor()).as(said).isZero();
    assertThat(said).contains("appHash " + here.hex());
    System.out.printf(
        "%s on JDK %s and %s",
        name, Runtime.version().feature(), said.substring(said.lastIndexOf("JDK ")));
  }

  /** Runs a scenario in a directory, and prints its hash. */
  static final class Elsewhere {
    public static void main(String[] arguments) throws IOException {
      Hash hash = Scenario.load(arguments[0]).run(Path.of(arguments[1]), KernelOptions.parallel());
      assertThat(XsEngine.class.getResource("xsnap-2/xs-worker").getPath())
          .contains("other-engine");
      System.out.printf("JDK %s: appHash %s%n", Runtime.version().feature(), hash.hex());
    }

    private Elsewhere() {}
  }
}
