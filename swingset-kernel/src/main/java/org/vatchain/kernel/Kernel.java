package org.vatchain.kernel;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Cdp;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.runtime.LocalCdp;
import org.vatchain.cdp.runtime.MemoryBudget;
import org.vatchain.cdp.store.HashedStore;
import org.vatchain.cdp.store.Head;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Block;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.PhaseProgress;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.api.Report.VatChanged;
import org.vatchain.kernel.rules.Migrations;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.remote.link.WorkerFiles;
import org.vatchain.remote.placement.PlacedWorkers;
import org.vatchain.remote.placement.Placement;
import org.vatchain.worker.LocalWorkers;
import org.vatchain.worker.WorkerOptions;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.Workers;

/**
 * The kernel, as a CDP with one step for each block. It commits, retires and reverts its vats along
 * with itself. One thread at a time may use it, but any may close it.
 */
public final class Kernel implements Cdp<Block, BlockOutput> {
  /** What a kernel step did to the vats, kept until that step is retired. */
  private record StepVats(List<VatChanged> changed, List<VatId> ended) {}

  private final KernelOptions options;
  private final HashedStore store;
  private final Workers workers;
  private final VatRuntimes vats;
  private final Trials trials;
  private final KernelMachine machine;
  private final LocalCdp<Block, BlockOutput> cdp;
  private final NavigableMap<Long, StepVats> unretired = new TreeMap<>();

  /** The last step that had run when a background phase was last started. */
  private long backgroundAfter;

  private Kernel(KernelFiles files, KernelOptions options) {
    this.options = options;
    store = HashedStore.openSummingOldRows(options.disk(), files.kernel(), options.background());
    try {
      requireKnownVersion(files);
      workers = openWorkers(files);
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
    vats = new VatRuntimes(workers, options);
    trials = new Trials(files.kernel(), workers);
    machine = new KernelMachine(store, vats, options);
    cdp = new LocalCdp<>(store, machine, LocalCdp.ON_DEMAND, MemoryBudget.unlimited());
  }

  /** Opens or creates the kernel in {@code directory}, with its vats. */
  public static Kernel open(Path directory, KernelOptions options) {
    if (new WorkerFiles(directory).exist()) {
      throw new BadInput(directory + " is a worker's; give the node a home of its own");
    }
    Kernel kernel = new Kernel(new KernelFiles(directory), options);
    try {
      kernel.readUnretiredSteps();
      kernel.workers.leaving().forEach(kernel.vats::move);
      return kernel;
    } catch (RuntimeException e) {
      kernel.close();
      throw e;
    }
  }

  /**
   * Submits and collects a step whose later rounds depend on its earlier ones. {@code host} hears
   * each round's reports, and gives the next round's actions, or none. A step that has run before
   * tells it what it did then, and its answers must be the same.
   */
  public Collected<BlockOutput> converse(
      long step, Block opening, Function<List<Report>, List<Action>> host) {
    Function<Block, List<Report>> run = round -> cdp.betweenSteps(() -> machine.runRound(round));
    if (step <= store.head().step()) {
      Iterator<List<Report>> saved = savedOutput(step).parts().iterator();
      run = round -> saved.hasNext() ? saved.next() : List.of();
    }
    List<Action> actions = new ArrayList<>(opening.actions());
    List<Action> answers = host.apply(run.apply(opening));
    while (!answers.isEmpty()) {
      actions.add(new Action.NextRound());
      actions.addAll(answers);
      answers = host.apply(run.apply(opening.with(answers)));
    }
    submitInput(step, opening.with(actions));
    return collectOutput(step);
  }

  @Override
  public void submitInput(long step, Block input) {
    cdp.submitInput(step, input);
  }

  @Override
  public Collected<BlockOutput> collectOutput(long step) {
    Collected<BlockOutput> collected = cdp.collectOutput(step);
    remember(step, collected.output());
    return collected;
  }

  @Override
  public void commit(long step, Hash hash) {
    if (step > store.committedStep()) {
      machine.finishBackground();
      // After a crash here the block is run again, and the vats are first reverted to match.
      commitVats(step);
    }
    // After a crash here the block is replayed, and gets its saved output.
    cdp.commit(step, hash);
    forgetRetiredSteps();
    if (step == store.head().step() && step != backgroundAfter) {
      // No vat is in use, and all that was collected is committed. One a block keeps pauses short.
      workers.leaving().stream().findFirst().ifPresent(vats::move);
    }
    backgroundAfter = store.head().step();
    machine.startBackground(options.background());
  }

  @Override
  public void retire(long upToStep) {
    cdp.retire(upToStep);
  }

  /** Each vat is reverted in turn when it is next opened, so a crash needs no repair. */
  @Override
  public void revert(long backToStep) {
    cdp.checkRevertible(backToStep);
    if (backToStep > store.committedStep()) {
      machine.finishBackground();
      commitVats(backToStep);
    }
    vats.halt();
    cdp.revert(backToStep);
    vats.resume();
    readUnretiredSteps();
    deleteUnknownVats();
  }

  @Override
  public void close() {
    try (cdp) {
      // First, since another thread may hold the vats while it waits for a host.
      workers.close();
      vats.halt();
    }
  }

  /** Any thread may use these. */
  public Trials trials() {
    return trials;
  }

  /** Of the background phase, while one runs. Any thread may ask. */
  public Optional<PhaseProgress> progress() {
    return machine.progress();
  }

  /** The last committed step and the kernel's hash after it. */
  public Head committedHead() {
    return store.headAt(store.committedStep());
  }

  /** The hash after a step that is finished, back to the last retired one. */
  public Hash hashAt(long step) {
    return store.headAt(step).hash();
  }

  private void requireKnownVersion(KernelFiles files) {
    long version = new KernelState(store).version.get();
    if (version > Migrations.VERSION) {
      throw new BadInput(
          "%s has kernel version %s, from a later release; this vatd runs %s"
              .formatted(files.directory(), version, Migrations.VERSION));
    }
  }

  private Workers openWorkers(KernelFiles files) {
    WorkerOptions here =
        new WorkerOptions(
            options.disk(),
            options.ahead(),
            options.background(),
            options.vatsOnlineMax(),
            options.memory(),
            options.versions());
    LocalWorkers local = new LocalWorkers(files.vats(), here, this::fetchBundle);
    return options.remote().workers().isEmpty() && !Placement.existsIn(files.directory())
        ? local
        : PlacedWorkers.open(files.directory(), local, here, options.remote(), this::fetchBundle);
  }

  private void commitVats(long step) {
    Map<VatId, VatChanged> latest = new TreeMap<>();
    for (StepVats stepVats : unretired.subMap(store.committedStep(), false, step, true).values()) {
      stepVats.changed.forEach(vat -> latest.put(vat.id(), vat));
    }
    vats.commit(latest.values());
  }

  /** Only what the kernel has durably retired is out of a rollback's reach. */
  private void forgetRetiredSteps() {
    Map<Long, StepVats> retired = unretired.headMap(store.retiredStep(), true);
    for (StepVats stepVats : retired.values()) {
      stepVats.changed.forEach(vats::allowRetiring);
      stepVats.ended.forEach(vats::delete);
    }
    retired.clear();
  }

  private void remember(long step, BlockOutput output) {
    unretired.computeIfAbsent(
        step,
        unused ->
            new StepVats(
                ImmutableList.copyOf(Iterables.filter(output.reports(), VatChanged.class)),
                Streams.stream(Iterables.filter(output.reports(), Report.VatEnded.class))
                    .map(Report.VatEnded::id)
                    .toList()));
  }

  private void readUnretiredSteps() {
    unretired.clear();
    for (long step = store.retiredStep() + 1; step <= store.committedStep(); step++) {
      remember(step, savedOutput(step));
    }
  }

  private BlockOutput savedOutput(long step) {
    return machine.outputCodec().decode(store.saved(step).output());
  }

  private void deleteUnknownVats() {
    Set<VatId> revivable = new HashSet<>();
    unretired.values().forEach(stepVats -> revivable.addAll(stepVats.ended));
    KernelState state = new KernelState(store);
    for (VatId vat : workers.list()) {
      if (!state.vat(vat).isAlive() && !revivable.contains(vat)) {
        vats.delete(vat);
      }
    }
  }

  /**
   * Deletes the vats that no step knows, and begins to load those that were busy in the last
   * blocks. The host first checks that this kernel is its own, since one that has lost steps knows
   * too few.
   */
  public void prepareVats() {
    deleteUnknownVats();
    warmRecentVats();
  }

  private void warmRecentVats() {
    KernelState state = new KernelState(store);
    unretired.descendingMap().values().stream()
        .flatMap(stepVats -> stepVats.changed.stream().map(VatChanged::id))
        .distinct()
        .map(state::vat)
        // A vat with a window is opened, and so warmed, by the next block.
        .filter(vat -> vat.isAlive() && vat.window.isEmpty())
        .limit(options.vatsOnlineMax())
        .forEach(
            vat -> {
              vats.open(vat.id, vat.collectedStep.get(), vat.hash.get());
              vats.warm(vat.id);
            });
  }

  private Bytes fetchBundle(Hash content) {
    Bytes bundle = KernelState.bundleContent(store, content);
    if (bundle == null) {
      throw new LocalFault("the kernel has lost the bundle with SHA-256 " + content);
    }
    return bundle;
  }
}
