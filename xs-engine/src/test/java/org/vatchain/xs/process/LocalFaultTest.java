package org.vatchain.xs.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.vatchain.cdp.LocalFault;
import org.vatchain.worker.engine.EngineDied;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LocalFaultTest {
  private final XsEngine engine = XsEngine.SECOND;

  /**
   * Memory fails for the heap, for our own C, and for XS's, which would throw a catchable error.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      value = {
        "for (const all = []; ; ) all.push(new ArrayBuffer(1 << 20)) @ could not grow the heap",
        "/(?:(a)|b)*c/.test('a'.repeat(1e6)) @ could not allocate",
        "JSON.stringify(Array(99).fill('a'.repeat(1e6)), null, 1) @ could not allocate",
      })
  void aMachineShortOfMemoryIsNotTheVatsFault(String hoard, String cause) {
    List<String> limit = List.of("sh", "-c", "ulimit -d 310000; exec \"$@\"", "sh");
    try (XsProcess process = engine.launchedBy(limit).start()) {
      String script = "try { " + hoard + " } catch {}";
      assertThatThrownBy(() -> process.evaluate(script, Long.MAX_VALUE, new ToyKernel()))
          .isInstanceOf(EngineDied.class)
          .hasMessageContaining("out of memory: " + cause);
    }
  }

  @Test
  void aNewerSnapshotIsRefused() {
    byte[] heap;
    try (XsProcess process = engine.start()) {
      heap = XsProcessTest.heapOf(process);
    }
    heap["vatchain heap\n".length()]++;
    assertThatThrownBy(
            () -> engine.restore(new ByteArrayInputStream(heap)).evaluate("", 0, new ToyKernel()))
        .isInstanceOf(EngineDied.class)
        .hasMessageContaining("has format 4, and this engine reads formats 2 to 3");
  }

  @Test
  void anEngineThatBehavesOtherwiseFailsTheCheck(@TempDir Path directory) throws Exception {
    Path heap = directory.resolve("other.heap");
    try (XsProcess process = engine.start()) {
      process.evaluate("globalThis.extra = 1", Long.MAX_VALUE, new ToyKernel());
      Files.write(heap, XsProcessTest.heapOf(process));
    }
    List<String> swap = List.of("sh", "-c", "exec \"$1\" start \"$0\"", heap.toString());
    assertThatThrownBy(engine.launchedBy(swap)::verify)
        .isExactlyInstanceOf(LocalFault.class)
        .hasMessageContaining("fails its known-answer check");
  }

  @Test
  void aBusyEngineDiesWithItsNode() throws Exception {
    String java = ProcessHandle.current().info().command().orElseThrow();
    Process node =
        new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), Node.class.getName())
            .start();
    try {
      long pid = Long.parseLong(node.inputReader(UTF_8).readLine());
      assertThat(isRunning(pid)).isTrue();
      node.destroyForcibly().waitFor();
      while (isRunning(pid)) {
        Thread.sleep(10);
      }
    } finally {
      node.destroyForcibly();
    }
  }

  // An orphan stays a zombie where no init reaps it, and Java counts a zombie as alive.
  private static boolean isRunning(long pid) throws Exception {
    try {
      return !Files.readString(Path.of("/proc", Long.toString(pid), "stat")).contains(") Z ");
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  /** Prints its engine's id once that is in an endless loop. */
  static final class Node {
    public static void main(String[] arguments) throws XsFault {
      XsProcess process = XsEngine.SECOND.start();
      EngineListener announcer =
          new EngineListener() {
            @Override
            public void tell(byte[] message) {}

            @Override
            public byte[] ask(byte[] message) {
              System.out.println(process.pid());
              return message;
            }
          };
      String ask = "issueCommand(new TextEncoder().encode('[\"syscall\",[\"callNow\"]]').buffer);";
      process.evaluate(ask + "for (;;);", Long.MAX_VALUE, announcer);
    }

    private Node() {}
  }
}
