package org.vatchain.xs.vat;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.vatchain.cdp.Cdp;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.runtime.LocalCdp;
import org.vatchain.cdp.store.Head;
import org.vatchain.cdp.store.StoreReader;
import org.vatchain.worker.LocalWorkers;
import org.vatchain.worker.MemoryLimits;
import org.vatchain.worker.WorkerOptions;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.worker.engine.WorkerVersion;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.passable.PlainJson;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Effect;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Message;
import org.vatchain.worker.protocol.Outcome;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.Resolution;
import org.vatchain.worker.protocol.Trial;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;
import org.vatchain.worker.protocol.Workers;
import org.vatchain.xs.bundler.Bundler;
import org.vatchain.xs.liveslots.XsnapVersion;

/** Plays the kernel's part for one vat, step by step. */
public final class VatDriver implements AutoCloseable {
  public static final VatId VAT = new VatId(1);
  public static final ObjectRef ROOT = ObjectRef.rootOf(VAT);
  public static final Supplier<Bundle> SUBJECT =
      Suppliers.memoize(
          () ->
              Bundler.bundle(List.of(Path.of("../xs-engine/src/test/resources/vats/subject.js")))
                  .get(0));

  private static final long COMPUTRONS_MAX = 20_000_000;
  private static final long START_COMPUTRONS_MAX = 1_000_000_000;

  private final Path directory;
  private final Workers workers;
  private Cdp<VatInput, VatOutput> cdp;
  long step;
  Hash hash;

  VatDriver(Path directory, Program program, WorkerVersion... versions) {
    this.directory = directory;
    workers = workers(directory, LocalCdp.ON_DEMAND, versions);
    cdp = workers.open(VAT);
    assertThat(run(create(program)).outcome()).isEqualTo(Outcome.DONE);
  }

  public static VatDriver javaScript(Path directory) {
    return new VatDriver(directory, subject(Program.XSNAP_2), XsnapVersion.SECOND);
  }

  public static Workers workers(Path directory, Executor executor, WorkerVersion... versions) {
    WorkerOptions options =
        new WorkerOptions(
            Disk.DURABLE, executor, executor, 1, MemoryLimits.ofThisMachine(), List.of(versions));
    return new LocalWorkers(directory, options, content -> SUBJECT.get().json());
  }

  public static Program subject(String workerVersion) {
    return new Program(workerVersion, SUBJECT.get().id(), Hash.of(SUBJECT.get().json().array()));
  }

  public static Delivery create(Program program) {
    return new Delivery.Create(program, CapData.of(Map.of()), true);
  }

  public static VatInput input(Delivery delivery) {
    boolean starts = delivery instanceof Delivery.Create || delivery instanceof Delivery.Upgrade;
    return new VatInput(0, starts ? START_COMPUTRONS_MAX : COMPUTRONS_MAX, delivery);
  }

  /** Integers stand for numbers, and krefs for references. */
  public static Object passable(Object value) {
    return value instanceof Integer number
        ? BigDecimal.valueOf(number)
        : value instanceof Kref kref ? new Passable.Reference(kref, "") : value;
  }

  public static Delivery.Deliver message(
      Kref target, PromiseRef result, String method, Object... args) {
    List<Object> passables = Arrays.stream(args).map(VatDriver::passable).toList();
    return new Delivery.Deliver(Message.of(target, method, passables, result), true);
  }

  public static VatInput contractInput(long step, int variant) {
    return input(
        step == 1
            ? create(subject(Program.XSNAP_2))
            : message(ROOT, new PromiseRef(0, step), "add", 1 + variant));
  }

  public static List<Resolution> resolutions(VatOutput output) {
    return Streams.stream(Iterables.filter(output.effects(), Effect.Resolve.class))
        .flatMap(resolve -> resolve.resolutions().stream())
        .toList();
  }

  /** The result of the message that the next step delivers. */
  PromiseRef nextResult() {
    return new PromiseRef(0, step + 1);
  }

  @CanIgnoreReturnValue
  VatOutput run(Delivery delivery) {
    return run(delivery, input(delivery).computronsMax());
  }

  @CanIgnoreReturnValue
  VatOutput run(Delivery delivery, long computronsMax) {
    cdp.submitInput(++step, new VatInput(0, computronsMax, delivery));
    Cdp.Collected<VatOutput> collected = cdp.collectOutput(step);
    hash = collected.hash();
    return collected.output();
  }

  @CanIgnoreReturnValue
  VatOutput send(Kref target, String method, Object... args) {
    return run(message(target, nextResult(), method, args));
  }

  /** Calls the root, and returns the value that the call was at once resolved to. */
  CapData call(String method, Object... args) {
    PromiseRef result = nextResult();
    VatOutput output = send(ROOT, method, args);
    if (output.outcome() instanceof Outcome.Undone undone) {
      return undone.reason();
    }
    return resolutions(output).stream()
        .filter(each -> each.promise().equals(result))
        .findFirst()
        .orElseThrow()
        .data();
  }

  @CanIgnoreReturnValue
  String json(String method, Object... args) {
    return PlainJson.write(call(method, args).decode());
  }

  @CanIgnoreReturnValue
  VatOutput notify(PromiseRef promise, Object value) {
    return run(
        new Delivery.Notify(List.of(new Resolution(promise, false, CapData.of(passable(value))))));
  }

  @CanIgnoreReturnValue
  VatOutput reap() {
    return run(new Delivery.Reap());
  }

  /** Only one vat is online, so starting another evicts this one. */
  void evict() {
    VatId other = new VatId(2);
    try (Cdp<VatInput, VatOutput> rival = workers.open(other)) {
      rival.submitInput(1, input(create(subject(Program.XSNAP_2))));
      rival.collectOutput(1);
    }
    workers.delete(other);
  }

  void restart() {
    cdp.commit(step, hash);
    reopen();
  }

  /** Commits, and says what the vat's store then holds. */
  Head committed() {
    cdp.commit(step, hash);
    try (StoreReader store = StoreReader.open(LocalWorkers.directoryOf(directory, VAT))) {
      return store.latest();
    }
  }

  /** Commits, and then calls the root of a copy. */
  String tryOnCopy(String method, Object... args) {
    cdp.commit(step, hash);
    VatInput call = input(message(ROOT, nextResult(), method, args));
    Trial.Output output = workers.runOnCopy(new Trial(VAT, step, hash, List.of(call))).get(0);
    return PlainJson.write(requireNonNull(output.answer()).data().decode());
  }

  /** Restarts without a commit. */
  void reopen() {
    cdp.close();
    cdp = workers.open(VAT);
  }

  @Override
  public void close() {
    cdp.close();
    workers.close();
  }
}
