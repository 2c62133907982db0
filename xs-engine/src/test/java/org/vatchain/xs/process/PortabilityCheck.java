package org.vatchain.xs.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.Hash;
import org.vatchain.worker.protocol.Program;

/**
 * Compares the installed engine with itself on a small native stack, and with builds by clang and
 * for the other CPU. It needs what {@code .ci/long} installs, so it runs only when named.
 */
class PortabilityCheck {
  private static final String CPU =
      System.getProperty("os.arch").equals("aarch64") ? "x86_64" : "aarch64";
  private static final String TARGET = CPU + "-linux-gnu";

  private static final List<String> EMULATOR =
      List.of("env", "VATD_ENGINE_SANDBOX=off", "qemu-" + CPU, "-L", "/usr/" + TARGET);

  private static Map<String, Object> expected;

  @BeforeAll
  static void observeTheInstalledEngine() throws XsFault {
    expected = observe(XsEngine.SECOND);
  }

  @Test
  void aSmallNativeStackAgreesToTheByte() throws XsFault {
    assertThat(observe(XsEngine.SECOND.launchedBy(DeterminismTest.SMALL_STACK)))
        .containsAllEntriesOf(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"clang", "TARGET-gcc", "clang --target=TARGET"})
  void anotherBuildAgreesToTheByte(String compiler, @TempDir Path directory) throws Exception {
    List<String> launcher = compiler.contains("TARGET") ? EMULATOR : List.of();
    build(
        directory,
        Map.of("CC", compiler.replace("TARGET", TARGET), "EMULATOR", String.join(" ", launcher)));

    XsEngine.FIRST.builtIn(directory.resolve(Program.XSNAP_1)).launchedBy(launcher).verify();
    XsEngine other = XsEngine.SECOND.builtIn(directory.resolve(Program.XSNAP_2));
    assertThat(observe(other.launchedBy(launcher))).containsAllEntriesOf(expected);
  }

  static void build(Path directory, Map<String, String> settings) throws Exception {
    ProcessBuilder build =
        new ProcessBuilder("sh", "src/main/engine/build.sh", directory.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    build.environment().putAll(settings);
    assertThat(build.start().waitFor()).isZero();
  }

  /** The outcomes, computrons and heap hashes of all that the engine's tests run. */
  static Map<String, Object> observe(XsEngine engine) throws XsFault {
    Map<String, Object> seen = new LinkedHashMap<>();
    seen.put("the known answer", KnownAnswer.compute(engine));
    for (Probe probe : Probe.all()) {
      seen.put(probe.name(), probe.runOn(engine));
    }
    try (XsProcess process = engine.start()) {
      String script = new String(XsEngine.resource("differential.js"), UTF_8);
      EngineReply reply = process.evaluate(script, Long.MAX_VALUE, new ToyKernel());
      Hash heap = Hash.of(XsProcessTest.heapOf(process));
      seen.put("differential.js", List.of(Hash.of(reply.result()), reply.computrons(), heap));
    }
    List<String> log =
        DeterminismTest.churn(engine, DeterminismTest.DELIVERIES, process -> process);
    seen.put("a vat", Hash.of(String.join("\n", log).getBytes(UTF_8)));
    seen.put("undoing", UndoTest.churnWithUndos(engine));
    return seen;
  }
}
