package org.vatchain.xs.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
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

/**
 * Compares the installed engine with itself on a small native stack, and with builds by clang and
 * for the other CPU. It needs the packages that {@code docs/engine.md} lists, so it runs only when
 * named.
 */
class PortabilityCheck {
  private static final String CPU =
      System.getProperty("os.arch").equals("aarch64") ? "x86_64" : "aarch64";
  private static final String TARGET = CPU + "-linux-gnu";

  private static Map<String, Object> expected;

  @BeforeAll
  static void observeTheInstalledEngine() throws XsFault {
    expected = observe(XsEngine.installed());
  }

  @Test
  void aSmallNativeStackAgreesToTheByte() throws XsFault {
    assertThat(observe(XsEngine.installed().launchedBy(DeterminismTest.SMALL_STACK)))
        .containsAllEntriesOf(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"clang", "TARGET-gcc", "clang --target=TARGET"})
  void anotherBuildAgreesToTheByte(String compiler, @TempDir Path directory) throws Exception {
    String emulator = compiler.contains("TARGET") ? "qemu-" + CPU + " -L /usr/" + TARGET : "";
    ProcessBuilder build =
        new ProcessBuilder("sh", "src/main/engine/build.sh", directory.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    build.environment().put("CC", compiler.replace("TARGET", TARGET));
    build.environment().put("EMULATOR", emulator);
    assertThat(build.start().waitFor()).isZero();

    List<String> launcher = Splitter.on(' ').omitEmptyStrings().splitToList(emulator);
    assertThat(observe(new XsEngine(launcher, () -> directory))).containsAllEntriesOf(expected);
  }

  /** The outcomes, computrons and heap hashes of all that the engine's tests run. */
  private static Map<String, Object> observe(XsEngine engine) throws XsFault {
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
    return seen;
  }
}
