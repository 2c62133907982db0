package org.vatchain.worker.xs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Builds the engine with clang and for the other CPU, and compares each with the installed one. It
 * needs the packages that {@code docs/engine.md} lists, so it runs only when named: {@code mvn
 * -Dquick -pl vat-worker -am test -Dtest=PortabilityCheck}.
 */
class PortabilityCheck {
  private static final String CPU =
      System.getProperty("os.arch").equals("aarch64") ? "x86_64" : "aarch64";
  private static final String TARGET = CPU + "-linux-gnu";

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
    XsEngine other = new XsEngine(launcher, () -> directory);
    XsEngine installed = XsEngine.installed();
    other.verify();
    for (Probe probe : Probe.all()) {
      assertThat(probe.runOn(other)).as(probe.name()).isEqualTo(probe.runOn(installed));
    }
    assertThat(DeterminismTest.churn(other, (delivery, process) -> process))
        .isEqualTo(DeterminismTest.churn(installed, (delivery, process) -> process));
  }
}
