package org.vatchain.xs.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.vatchain.cdp.LocalFault;
import org.vatchain.worker.engine.EngineDied;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class XsProcessTest {
  private final XsEngine engine = XsEngine.SECOND;
  private final ToyKernel kernel = new ToyKernel();

  @Test
  void eachVersionPassesItsKnownAnswerCheck() {
    assertThat(KnownAnswer.compute(XsEngine.FIRST)).isEqualTo(XsEngine.FIRST.fingerprint());
    assertThat(KnownAnswer.compute(XsEngine.SECOND)).isEqualTo(XsEngine.SECOND.fingerprint());
  }

  @Test
  void tellsWritesAndAsksReadsInOrder() throws XsFault {
    try (XsProcess process = kernel.startVat(engine)) {
      kernel.log.clear();
      assertThat(kernel.send(process, "log", "héllo 😀")).isEqualTo("0");
    }
    String said = String.join("\n", kernel.log);
    assertThat(said)
        .containsSubsequence(
            "tell [\"sourcedConsole\",\"vat\",\"log\",\"héllo 😀\"]",
            "tell [\"testLog\",\"héllo 😀\"]",
            "ask [\"syscall\",[\"vatstoreGet\"",
            "tell [\"syscall\",[\"vatstoreSet\"",
            "tell [\"syscall\",[\"resolve\"",
            "UnhandledPromiseRejectionWarning",
            "[\"ok\",null,null] in ");
  }

  @Test
  void restoresWhatItSaved() throws XsFault {
    byte[] heap;
    try (XsProcess process = kernel.startVat(engine)) {
      kernel.evaluate(process, "globalThis.marker = 6 * 7");
      heap = heapOf(process);
      assertThat(kernel.evaluate(process, "++globalThis.marker")).isEqualTo("43");
    }
    try (XsProcess process = engine.restore(new ByteArrayInputStream(heap))) {
      assertThat(kernel.evaluate(process, "globalThis.marker")).isEqualTo("42");
    }
  }

  @Test
  void theBootedHeapKeepsNoSourceText() {
    try (XsProcess process = engine.start()) {
      // With the text of lockdown and the supervisor, it has 3 MB.
      assertThat(heapOf(process).length).isLessThan(1_800_000);
    }
  }

  @Test
  void theLimitIsExact() throws XsFault {
    String script = "let n = 0; for (let i = 0; i < 1000; i++) n += i; n";
    long needed;
    try (XsProcess process = engine.start()) {
      needed = process.evaluate(script, Long.MAX_VALUE, kernel).computrons();
    }
    try (XsProcess process = engine.start()) {
      assertThat(process.evaluate(script, needed, kernel).result()).asString().isEqualTo("499500");
    }
    try (XsProcess process = engine.start()) {
      assertThatThrownBy(() -> process.evaluate(script, needed - 1, kernel))
          .isInstanceOfSatisfying(
              XsFault.class, fault -> assertThat(fault.kind()).isEqualTo(XsFault.Kind.METER));
    }
  }

  @Test
  void reapingIsCounted() throws XsFault {
    try (XsProcess process = kernel.startVat(engine)) {
      EngineReply reply = kernel.reap(process);
      assertThat(reply.result()).asString(UTF_8).startsWith("[\"ok\"");
      assertThat(reply.computrons()).isGreaterThan(1000);
    }
  }

  @Test
  void anOversizedMessageIsAFault() {
    try (XsProcess process = engine.start()) {
      String script = "issueCommand(new ArrayBuffer(" + (XsProcess.MESSAGE_BYTES_MAX + 1) + "))";
      assertThatThrownBy(() -> process.evaluate(script, Long.MAX_VALUE, kernel))
          .isInstanceOf(XsFault.class)
          .hasMessage("the vat ran out of memory");
    }
  }

  @Test
  void aListenerThatThrowsEndsTheProcess() throws Exception {
    try (XsProcess process = engine.start()) {
      CompletableFuture<?> exit = ProcessHandle.of(process.pid()).orElseThrow().onExit();
      String script = "issueCommand(new TextEncoder().encode('not JSON').buffer)";
      assertThatThrownBy(() -> process.evaluate(script, Long.MAX_VALUE, kernel))
          .hasMessageContaining("Unrecognized token 'not'");
      exit.get(30, TimeUnit.SECONDS);
    }
  }

  @Test
  void closingAbortsACallAsALocalFault() {
    XsProcess process = engine.start();
    CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS).execute(process::close);
    assertThatThrownBy(() -> process.evaluate("for (;;);", Long.MAX_VALUE, kernel))
        .isInstanceOf(EngineDied.class)
        .hasMessage("the JavaScript engine was killed by signal 9");
  }

  @Test
  void outlivesTheThreadThatStartedIt() throws Exception {
    CompletableFuture<XsProcess> started = new CompletableFuture<>();
    Thread starter = new Thread(() -> started.complete(engine.start()));
    starter.start();
    starter.join();
    try (XsProcess process = started.get()) {
      assertThat(process.evaluate("1 + 1", 1_000_000, kernel).result()).asString().isEqualTo("2");
    }
  }

  @Test
  void aTruncatedHeapIsALocalFault() {
    byte[] heap;
    try (XsProcess process = engine.start()) {
      heap = heapOf(process);
    }
    var half = new ByteArrayInputStream(Arrays.copyOf(heap, heap.length / 2));
    assertThatThrownBy(() -> engine.restore(half).evaluate("1", 1_000_000, kernel))
        .isInstanceOf(EngineDied.class)
        .hasMessageContaining("cut short");
  }

  @Test
  void aFullDiskIsALocalFaultThatNamesItself() {
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    try (XsProcess process = engine.start()) {
      assertThatThrownBy(() -> process.snapshot(full))
          .isExactlyInstanceOf(LocalFault.class)
          .hasMessageContaining("No space left on device");
    }
  }

  static byte[] heapOf(XsProcess process) {
    var heap = new ByteArrayOutputStream();
    process.snapshot(heap);
    return heap.toByteArray();
  }
}
