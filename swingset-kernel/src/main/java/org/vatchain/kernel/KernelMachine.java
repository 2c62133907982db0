package org.vatchain.kernel;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Span;
import org.vatchain.cdp.Task;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.runtime.LocalCdp;
import org.vatchain.cdp.runtime.Machine;
import org.vatchain.cdp.store.KeyValues;
import org.vatchain.kernel.api.Block;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.BlockTrace;
import org.vatchain.kernel.api.PhaseProgress;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.rules.BlockPhases;
import org.vatchain.kernel.rules.Core;
import org.vatchain.kernel.rules.VatPort;
import org.vatchain.kernel.services.Services;
import org.vatchain.kernel.state.KernelState;

/** The kernel's transition function, whose background phase may run before its block is known. */
final class KernelMachine implements Machine<Block, BlockOutput> {
  private final KeyValues store;
  private final VatPort vats;
  private final Consumer<BlockTrace> tracer;

  private record Begun(BlockPhases phases, Span span) {}

  /** When the block was needed, and when its background phase was over. */
  private record Joined(long neededMicros, long joinedMicros) {}

  private @Nullable Joined joined;

  /** The next step, once its background phase has been offered to a thread. */
  private @Nullable Task<Begun> next;

  private volatile @Nullable PhaseProgress progress;

  KernelMachine(KeyValues store, VatPort vats, KernelOptions options) {
    tracer = options.tracer();
    this.store = store;
    this.vats = vats;
  }

  /** Begins the next step. Its writes stay in the store's open step, which nobody else can see. */
  void startBackground(Executor executor) {
    if (next == null) {
      next = Task.offer(executor, this::runBackground);
    }
  }

  Optional<PhaseProgress> progress() {
    return Optional.ofNullable(progress);
  }

  /** Returns once no other thread is using the vats. */
  void finishBackground() {
    if (next != null) {
      next.join();
    }
  }

  @Override
  public Codec<Block> inputCodec() {
    return Codec.of(Block.class);
  }

  @Override
  public Codec<BlockOutput> outputCodec() {
    return Codec.of(BlockOutput.class);
  }

  /** Runs one round ahead of the step, whose block must then have it. */
  List<Report> runRound(Block round) {
    return joinBackground().phases.runRound(round);
  }

  @Override
  public BlockOutput step(long step, Block block) {
    Begun begun = joinBackground();
    begun.phases.runRounds(block);
    Joined times = requireNonNull(joined);
    next = null;
    joined = null;
    BlockOutput output = begun.phases.finish();
    tracer.accept(
        new BlockTrace(
            block.height(),
            begun.phases.trace(),
            begun.span.startMicros() < times.neededMicros ? begun.span : Span.NONE,
            times.joinedMicros - times.neededMicros,
            Span.since(times.joinedMicros).micros()));
    return output;
  }

  @Override
  public long cost(BlockOutput output) {
    return output.computrons();
  }

  @Override
  public void reset() {
    joined = null;
    if (next != null) {
      next.abandon();
      next = null;
    }
  }

  /** The kernel stops its vats, which ends whatever waits for one. */
  @Override
  public void abort() {}

  private Begun runBackground() {
    long start = Span.nowMicros();
    Core core = Core.over(new KernelState(store), vats);
    BlockPhases phases = new BlockPhases(core, Services.of(core));
    try {
      phases.runBackground(
          share -> progress = new PhaseProgress(Span.since(start).micros(), share));
    } finally {
      progress = null;
    }
    return new Begun(phases, Span.since(start));
  }

  private Begun joinBackground() {
    startBackground(LocalCdp.ON_DEMAND);
    long needed = Span.nowMicros();
    Begun begun = requireNonNull(next).join();
    if (joined == null) {
      joined = new Joined(needed, Span.nowMicros());
    }
    return begun;
  }
}
