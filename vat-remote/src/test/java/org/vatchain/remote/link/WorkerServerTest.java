package org.vatchain.remote.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.xs.vat.VatDriver.VAT;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.Cdp;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.worker.javavat.JavaVat;
import org.vatchain.worker.javavat.Parameters;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.javavat.Vat;
import org.vatchain.worker.javavat.runtime.JavaVersion;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.StoredVat;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.VatOutput;
import org.vatchain.xs.liveslots.XsnapVersion;
import org.vatchain.xs.process.XsEngine;
import org.vatchain.xs.vat.Clerk;
import org.vatchain.xs.vat.VatDriver;

/** What a worker refuses, and what its node makes of a worker that fails. */
@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WorkerServerTest {
  private static final AtomicLong DRIFT = new AtomicLong();

  @TempDir Path home;
  private TestWorker worker;
  private RemoteSite site;
  private StoredVat vat;

  /** Breaks the rules: its answer depends on something outside its state. */
  public static final class Drifter implements JavaVat {
    @Override
    public String name() {
      return "drifter";
    }

    @Override
    public Remotable start(Vat vat, Parameters parameters) {
      return new Root();
    }

    public record Root() implements Remotable {
      public void note(Vat vat, String text) {
        vat.table("notes", String.class).put(text.substring(0, 1), text + DRIFT.get());
      }
    }
  }

  @BeforeEach
  void start() {
    worker = new TestWorker(home.resolve("host"), new JavaVersion(List.of(new Drifter())));
    site = worker.connect(worker.caller("node", 5, false));
    site.create(VAT);
    vat = site.open(VAT);
    vat.submitInput(
        1, VatDriver.input(VatDriver.create(new Program(Program.JAVA_1, "drifter", null))));
    vat.commit(1, vat.collectOutput(1).hash());
  }

  @AfterEach
  void stop() {
    worker.close();
  }

  @Test
  void aWorkerThatRestartsIsWaitedForAndResumed() {
    submit(2, "a");
    Cdp.Collected<VatOutput> second = vat.collectOutput(2);
    assertThat(second.span().startMicros()).isPositive();
    worker.stop();
    submit(3, "b");
    CompletableFuture<Hash> third =
        CompletableFuture.supplyAsync(() -> vat.collectOutput(3).hash());
    assertThat(third)
        .failsWithin(Duration.ofMillis(500))
        .withThrowableOfType(TimeoutException.class);
    worker.start();
    vat.commit(3, third.join());
    assertThat(vat.recall(2))
        .extracting(StoredVat.Saved::hash)
        .containsExactly(second.hash(), third.join());
  }

  @Test
  void aStepThatRunsDifferentlyAfterARestartIsAFault() {
    submit(2, "a");
    Hash before = vat.collectOutput(2).hash();
    worker.stop();
    DRIFT.incrementAndGet();
    worker.start();
    assertThatThrownBy(() -> vat.commit(2, before))
        .isInstanceOf(LocalFault.class)
        .hasMessageContainingAll("step 2 of v1", before.hex());
  }

  @Test
  void closingEndsAWaitForTheWorker() {
    worker.stop();
    submit(2, "a");
    CompletableFuture<?> waiting = CompletableFuture.runAsync(() -> vat.collectOutput(2));
    vat.close();
    assertThatThrownBy(waiting::join).hasMessageContaining("closed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "vats/v1", "vats/v1/state.sqlite"})
  void whatAWorkerHasLostIsReportedWithTheWayToRecover(String lost) {
    worker.stop();
    Directories.delete(worker.directory.resolve(lost));
    worker.start();
    submit(2, "a");
    assertThatThrownBy(() -> vat.collectOutput(2))
        .isInstanceOf(LocalFault.class)
        .hasMessageContainingAll("the worker at 127.0.0.1:", "vatd snapshots restore");
  }

  @Test
  void aLaterEpochWaitsForARunningNodeAndThenGivesUp() {
    try (WorkerChannel clone = worker.dial()) {
      assertThatThrownBy(
              () -> clone.identify(worker.caller("node", 6, false), Duration.ofMillis(300)))
          .hasMessageContaining("another copy of this node's home is running");
    }
    submit(2, "a");
    vat.commit(2, vat.collectOutput(2).hash());

    CompletableFuture<RemoteSite> next =
        CompletableFuture.supplyAsync(() -> worker.connect(worker.caller("node", 6, false)));
    assertThat(next)
        .failsWithin(Duration.ofMillis(300))
        .withThrowableOfType(TimeoutException.class);
    site.close();
    assertThat(next.join().open(VAT).extent().committed()).isEqualTo(2);
  }

  @Test
  void noEarlierEpochComesBack() {
    site.close();
    StoredVat later = worker.connect(worker.caller("node", 6, false)).open(VAT);
    assertThat(later.extent().committed()).isEqualTo(1);

    worker.stop();
    worker.start();
    for (long epoch : List.of(5, 6)) {
      assertThatThrownBy(() -> worker.connect(worker.caller("node", epoch, false)))
          .hasMessageContaining("has seen epoch 6 of this node, and refuses epoch " + epoch);
    }
  }

  @Test
  void aWorkerServesOneNodeUntilItIsDrained() {
    site.close();
    assertThatThrownBy(() -> worker.connect(worker.caller("other", 9, false)))
        .hasMessageContaining("serves another node");
    RemoteSite again = worker.connect(worker.caller("node", 6, false));
    again.delete(VAT);
    assertThatThrownBy(() -> worker.connect(worker.caller("other", 9, false)))
        .hasMessageContaining("serves another node");
    again.close();
    RemoteSite temporary = worker.connect(worker.caller("other", 1, true));
    temporary.create(VAT);
    temporary.close();
    assertThat(worker.connect(worker.caller("third", 1, false)).list()).isEmpty();
  }

  @Test
  void otherEnginesAndJavaVatsAreRefused() {
    NodeRun caller =
        new NodeRun(
            "node", 6, "", false, Engines.describe(List.of(XsnapVersion.SECOND, Clerk.VERSION)));
    assertThatThrownBy(() -> worker.connect(caller))
        .hasMessageContainingAll(
            "it has the Java vat drifter, and the node has the Java vat clerk, xsnap-2 (",
            XsEngine.SECOND.fingerprint().hex().substring(0, 8));
  }

  @Test
  void aLargeArchiveTravelsBothWaysAndADamagedOneIsRefused() throws IOException {
    Hash hash = null;
    for (int step = 2; step <= 101; step++) {
      submit(step, "n".repeat(100_000));
      hash = vat.collectOutput(step).hash();
    }
    Hash last = hash;
    vat.commit(101, last);
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    site.export(VAT, 101, last, archive);
    byte[] bytes = archive.toByteArray();
    assertThat(bytes.length).isGreaterThan(9 << 20);
    VatId copy = new VatId(2);
    site.install(copy, last, Files.write(home.resolve("archive"), bytes));
    assertThat(site.open(copy).extent()).isEqualTo(new StoredVat.Extent(101, last, 101, last));
    bytes[bytes.length - 1]++;
    Path damaged = Files.write(home.resolve("archive"), bytes);
    assertThatThrownBy(() -> site.install(copy, last, damaged)).hasMessageContaining("damaged");
  }

  @Test
  void aDirectoryThatHoldsSomethingElseIsRefused() {
    Directories.create(home.resolve("kernel/vats/v1"));
    assertThatThrownBy(() -> new TestWorker(home.resolve("kernel")))
        .hasMessageContaining("is not a worker's");
  }

  private void submit(long step, String note) {
    vat.submitInput(
        step,
        VatDriver.input(
            VatDriver.message(VatDriver.ROOT, new Kref.PromiseRef(0, step), "note", note)));
  }
}
