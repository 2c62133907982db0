package org.vatchain.xs.vat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.xs.vat.VatDriver.ROOT;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.reflect.Reflection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.worker.engine.Cadence;
import org.vatchain.worker.engine.Engine;
import org.vatchain.worker.engine.Heap;
import org.vatchain.worker.engine.Tariff;
import org.vatchain.worker.engine.WorkerVersion;
import org.vatchain.worker.protocol.BundleSource;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Effect;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Message;
import org.vatchain.worker.protocol.Outcome;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.VatOutput;
import org.vatchain.worker.vat.VatRecords;
import org.vatchain.xs.liveslots.XsnapVersion;
import org.vatchain.xs.process.XsEngine;

class JavaScriptVatTest {
  @TempDir Path home;

  @Test
  void anyTextSurvivesAndKeysAreInCodePointOrder() {
    List<String> ascending =
        List.of("\0\n\"\\", "$0", "(a", "z", "\uD800", "\uDC00", "\uFFFF", "😀");
    try (VatDriver vat = VatDriver.javaScript(home)) {
      Lists.reverse(ascending).forEach(key -> vat.json("put", key, key));
      vat.restart();

      assertThat(vat.call("keys").decode()).isEqualTo(ascending);
    }
  }

  @ParameterizedTest
  @CsvSource({"meter, computrons", "stack, stack", "heap, memory"})
  void aFaultUndoesTheMessageAndTheVatLivesOn(String how, String cause) {
    try (VatDriver vat = VatDriver.javaScript(home)) {
      vat.json("add", 1);

      assertThat(vat.json("overdo", how)).containsAnyOf(cause, "computrons");
      assertThat(vat.json("add", 1)).isEqualTo("2");
      assertThat(vat.json("keys")).isEqualTo("[]");
    }
  }

  @Test
  void anOversizedAnswerIsAFaultAndNotAnExit() {
    try (VatDriver vat = VatDriver.javaScript(home)) {
      Delivery pad = VatDriver.message(ROOT, vat.nextResult(), "pad", 10_000_001);

      assertThat(vat.run(pad, 1_000_000_000).outcome().toString())
          .contains("Undone", "over 10,000,000 characters");
      assertThat(vat.json("add", 1)).isEqualTo("1");
    }
  }

  @Test
  void aDeliveryLargerThanATranscriptEndsWithASnapshot() {
    try (VatDriver vat = VatDriver.javaScript(home)) {
      vat.run(
          VatDriver.message(ROOT, vat.nextResult(), "put", "key", "語".repeat(3_000_000)),
          1_000_000_000);
      vat.restart();

      assertThat(vat.json("keys")).isEqualTo("[\"key\"]");
    }
  }

  @Test
  void theKernelJudgesAFaultThatDoesMoreThanRejectAMessage() {
    try (VatDriver vat = VatDriver.javaScript(home)) {
      Message overdo = VatDriver.message(ROOT, vat.nextResult(), "overdo", "stack").message();

      assertThat(vat.run(new Delivery.Deliver(overdo, false)).outcome())
          .isEqualTo(new Outcome.Faulted(CapData.error("the vat overflowed its stack")));
      assertThat(vat.json("add", 1)).isEqualTo("1");
    }
  }

  @Test
  void aFaultIsChargedWhatItUsed() {
    try (VatDriver vat = VatDriver.javaScript(home)) {
      VatOutput output =
          vat.run(VatDriver.message(ROOT, vat.nextResult(), "overdo", "stack"), 300_000_000);

      assertThat(output.outcome()).isInstanceOf(Outcome.Undone.class);
      assertThat(output.computrons()).isBetween(10_000L, 3_000_000L);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"loop", "stack", "heap"})
  void aVatThatHasFaultedIsUndoneInItsOwnProcess(String how) {
    try (VatDriver vat = VatDriver.javaScript(home)) {
      vat.send(ROOT, "overdo", "stack");
      vat.json("add", 1);
      List<ProcessHandle> engines = ProcessHandle.current().children().toList();

      VatOutput output =
          vat.run(VatDriver.message(ROOT, vat.nextResult(), "overdo", how), 150_000_000);

      assertThat(output.outcome()).isInstanceOf(Outcome.Undone.class);
      assertThat(vat.json("add", 1)).isEqualTo("2");
      assertThat(vat.json("keys")).isEqualTo("[]");
      assertThat(ProcessHandle.current().children()).isNotEmpty().isSubsetOf(engines);
    }
  }

  @Test
  void anUpgradeRescuesAVatWhoseHeapIsTooLargeToReap() {
    // As after the snapshot of a large heap, when the next is a long way off.
    Cadence rare = new Cadence(1000, 200, Long.MAX_VALUE, Long.MAX_VALUE, 3);
    // Only the first version lets a heap grow past its limit unnoticed.
    XsnapVersion version =
        new XsnapVersion(Program.XSNAP_1, XsEngine.FIRST, Tariff.FIRST, rare, true);
    try (VatDriver vat =
        new VatDriver(home, VatDriver.subject(Program.XSNAP_1), version, XsnapVersion.SECOND)) {
      vat.json("put", "kept", 1);
      for (int call = 0; call < 5; call++) {
        Delivery hoard = VatDriver.message(ROOT, vat.nextResult(), "hoard", 240 << 20);
        assertThat(vat.run(hoard, 300_000_000).outcome()).isEqualTo(Outcome.DONE);
      }
      VatOutput reaping = vat.reap();
      assertThat(reaping.outcome().toString()).contains("Faulted", "memory");

      Delivery upgrade =
          new Delivery.Upgrade(VatDriver.subject(Program.XSNAP_2), CapData.of(Map.of()), "");
      assertThat(vat.run(upgrade).outcome()).isEqualTo(Outcome.DONE);
      assertThat(vat.json("keys")).isEqualTo("[\"kept\"]");
    }
  }

  @Test
  void historyIsFreedOnceNoReplayCouldUseIt() {
    try (VatDriver vat = VatDriver.javaScript(home)) {
      List<Long> mebibytes = new ArrayList<>();
      for (int call = 0; call < 9; call++) {
        vat.run(
            VatDriver.message(ROOT, vat.nextResult(), "ignore", "x".repeat(9 << 20)),
            1_000_000_000);
        mebibytes.add(vat.committed().track(VatRecords.HISTORY_TRACK).journalBytes() >> 20);
      }

      assertThat(mebibytes).containsExactly(9L, 18L, 27L, 36L, 45L, 54L, 63L, 0L, 0L);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onlyASuccessfulExitKeepsTheEffectsOfItsStep(boolean failed) {
    try (VatDriver vat = VatDriver.javaScript(home)) {
      VatOutput output = vat.send(ROOT, "exit", failed);

      assertThat(output.outcome()).isEqualTo(new Outcome.Ended(failed, CapData.of("bye")));
      assertThat(output.effects()).hasSize(failed ? 0 : 1);
    }
  }

  @Test
  void devicesAreWriteOnlyAndBundlecapsAreAnsweredLocally() {
    Kref device = new Kref.Device(new Kref.Service("log", "one"));
    Kref token = new Kref.Device(new Kref.Service("timerDevice", ""));
    Kref bundlecap = new Kref.Bundlecap("b1-id", Hash.ZERO);
    try (VatDriver vat = VatDriver.javaScript(home)) {
      assertThat(vat.send(ROOT, "callDevice", device, "setValue").effects())
          .contains(new Effect.Send(Message.of(device, "setValue", List.of("argument"), null)));
      assertThat(vat.json("callDevice", device, "getPath"))
          .contains("cannot answer", "storage node");
      assertThat(vat.json("callDevice", token, "getLastPolled"))
          .contains("has no methods", "createTimerService");
      assertThat(vat.json("callDevice", bundlecap, "getBundleID")).isEqualTo("\"b1-id\"");
      assertThat(vat.json("callDevice", bundlecap, "getBundle")).contains("endoZipBase64Sha512");
      assertThat(vat.json("callDevice", bundlecap, "other"))
          .contains("only getBundle and getBundleID");
    }
  }

  /** Reloads and killed engines must not show in any syscall, computron count or heap. */
  @Test
  void aReloadedVatIsIndistinguishable() {
    List<Object> resident = history("resident", vat -> {});

    assertThat(history("restarted", VatDriver::restart)).isEqualTo(resident);
    assertThat(history("killed", vat -> killEngines())).isEqualTo(resident);
    assertThat(history("evicted", VatDriver::evict)).isEqualTo(resident);
  }

  @Test
  void aMachineShortOfMemoryStopsTheNodeAndNeverTheVat() {
    AtomicInteger shortages = new AtomicInteger();
    WorkerVersion starved =
        beforeEachMessage(
            heap -> {
              if (shortages.getAndDecrement() > 0) {
                starveEngines();
              }
            });
    try (VatDriver vat = new VatDriver(home, VatDriver.subject(Program.XSNAP_2), starved)) {
      vat.json("add", 1);
      shortages.set(1);
      assertThat(vat.send(ROOT, "litter", 20_000).outcome()).isEqualTo(Outcome.DONE);

      vat.restart();
      shortages.set(Integer.MAX_VALUE);
      assertThatThrownBy(() -> vat.send(ROOT, "hoard", 64 << 20))
          .isInstanceOf(LocalFault.class)
          .hasStackTraceContaining("out of memory");

      shortages.set(0);
      vat.step--;
      vat.reopen();
      assertThat(vat.json("add", 1)).isEqualTo("2");
    }
  }

  @Test
  void aReplayThatDropsOtherImportsIsALocalFault() {
    AtomicBoolean forging = new AtomicBoolean();
    // A second reap finds nothing to drop, though its entry says that it did.
    WorkerVersion forger =
        beforeEachMessage(
            heap -> {
              if (forging.getAndSet(false)) {
                heap.record(Iterators.getLast(heap.transcript()));
              }
            });
    try (VatDriver vat = new VatDriver(home, VatDriver.subject(Program.XSNAP_2), forger)) {
      vat.send(ROOT, "ignore", new Kref.ObjectRef(2, 1));
      vat.reap();
      forging.set(true);
      vat.json("add", 1);
      vat.restart();

      assertThatThrownBy(() -> vat.json("add", 1))
          .isInstanceOf(LocalFault.class)
          .hasStackTraceContaining("bringOutYourDead")
          .hasStackTraceContaining("it made other syscalls");
    }
  }

  @Test
  void theTornHeapOfAnEvictedVatIsReplayedInstead() throws IOException {
    try (VatDriver vat = VatDriver.javaScript(home)) {
      vat.json("add", 1);
      vat.evict();
      Path cache = home.resolve("v1/heap.cache");
      byte[] whole = Files.readAllBytes(cache);
      Files.write(cache, Arrays.copyOf(whole, whole.length - 1));

      assertThat(vat.json("add", 1)).isEqualTo("2");
    }
  }

  @Test
  void whenTheEngineCollectsGarbageShowsInNoEffect() {
    List<List<List<Effect>>> runs = new ArrayList<>();
    for (int litter : List.of(0, 20_000)) {
      try (VatDriver vat = VatDriver.javaScript(home.resolve("litter" + litter))) {
        List<List<Effect>> effects = new ArrayList<>();
        for (int i = 1; i <= 3; i++) {
          effects.add(vat.send(ROOT, "remember", "k" + i, new Kref.ObjectRef(2, i)).effects());
          effects.add(vat.send(ROOT, "litter", litter).effects());
          effects.add(vat.send(ROOT, "recall", "k1").effects());
          effects.add(vat.send(ROOT, "put", "k" + i, i).effects());
          effects.add(vat.send(ROOT, "keys").effects());
        }
        runs.add(effects);
      }
    }

    assertThat(runs.get(1)).isEqualTo(runs.get(0));
  }

  private List<Object> history(String name, Consumer<VatDriver> disturb) {
    List<Object> seen = new ArrayList<>();
    try (VatDriver vat = VatDriver.javaScript(home.resolve(name))) {
      for (int i = 1; i <= 4; i++) {
        seen.add(vat.send(ROOT, "remember", "k" + i, new Kref.ObjectRef(2, i)));
        seen.add(vat.send(ROOT, "ignore", new Kref.ObjectRef(3, i)));
        disturb.accept(vat);
        seen.add(vat.reap());
        seen.add(vat.send(ROOT, "recall", "k1"));
        // Large enough that the transcript reaches its limit, and a snapshot is taken.
        seen.add(vat.send(ROOT, "ignore", "x".repeat(i == 2 ? Heap.TRANSCRIPT_BYTES_MAX : 1)));
        seen.add(vat.hash);
      }
    }
    return seen;
  }

  private static void killEngines() {
    List<ProcessHandle> engines = ProcessHandle.current().children().toList();
    assertThat(engines).isNotEmpty();
    engines.forEach(ProcessHandle::destroyForcibly);
  }

  /** Lets no running engine have more memory than it has. */
  private static void starveEngines() {
    for (ProcessHandle engine : ProcessHandle.current().children().toList()) {
      try {
        new ProcessBuilder("prlimit", "--data=1", "--pid=" + engine.pid()).start().onExit().join();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** The released engine, with an action that runs when it is loaded and a message is next. */
  private static WorkerVersion beforeEachMessage(Consumer<Heap> action) {
    return new WorkerVersion() {
      @Override
      public String name() {
        return Program.XSNAP_2;
      }

      @Override
      public Tariff tariff() {
        return XsnapVersion.SECOND.tariff();
      }

      @Override
      public Cadence cadence() {
        return XsnapVersion.SECOND.cadence();
      }

      @Override
      public Engine engine(VatId vat, Program program, Heap heap, BundleSource bundles) {
        Engine engine = XsnapVersion.SECOND.engine(vat, program, heap, bundles);
        return Reflection.newProxy(
            Engine.class,
            (proxy, method, arguments) -> {
              if (method.getName().equals("deliver")) {
                engine.load();
                action.accept(heap);
              }
              try {
                return method.invoke(engine, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
      }
    };
  }
}
