package org.vatchain.xs.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.worker.engine.EngineDied;

/** The real engine, with code of ours loaded into it, as someone who had broken in would have. */
class SandboxTest {
  @TempDir static Path directory;

  @BeforeAll
  static void compileTheIntruder() throws Exception {
    Path source = Files.write(directory.resolve("intruder.c"), XsEngine.resource("intruder.c"));
    Process compiler =
        new ProcessBuilder("cc", "-shared", "-fPIC", source.toString(), "-o", library())
            .inheritIO()
            .start();
    assertThat(compiler.waitFor()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"open", "socket", "signal", "trace", "fork", "exec", "code", "descriptor"})
  void anEngineThatReachesOutIsStopped(String attempt) {
    assertThatThrownBy(() -> run(XsEngine.SECOND, attempt, "on"))
        .isInstanceOf(EngineDied.class)
        .hasMessageContaining("stopped by its sandbox");
    assertThat(directory.resolve("opened")).doesNotExist();
  }

  @Test
  void theFirstVersionIsConfinedToo() {
    assertThatThrownBy(() -> run(XsEngine.FIRST, "open", "on"))
        .hasMessageContaining("stopped by its sandbox");
  }

  @Test
  void itIsTheSandboxThatStopsIt() throws Exception {
    assertThat(run(XsEngine.SECOND, "nothing", "on")).isEqualTo("2");
    assertThat(run(XsEngine.SECOND, "open", "off")).isEqualTo("2");
    assertThat(Files.deleteIfExists(directory.resolve("opened"))).isTrue();
  }

  private static String run(XsEngine engine, String attempt, String sandbox) throws XsFault {
    List<String> launcher =
        List.of(
            "env",
            "--chdir=" + directory,
            "LD_PRELOAD=" + library(),
            "ATTEMPT=" + attempt,
            "VATD_ENGINE_SANDBOX=" + sandbox);
    try (XsProcess process = engine.launchedBy(launcher).start()) {
      return new String(process.evaluate("1 + 1", 1_000_000, new ToyKernel()).result(), UTF_8);
    }
  }

  private static String library() {
    return directory.resolve("intruder.so").toString();
  }
}
