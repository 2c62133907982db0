package org.vatchain.kernel.rules;

import java.util.Comparator;
import org.vatchain.cdp.Cdp;
import org.vatchain.cdp.TrackSize;
import org.vatchain.kernel.state.Cause;
import org.vatchain.kernel.state.Holdings;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.Queued;
import org.vatchain.kernel.state.Submitted;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.engine.Heap;
import org.vatchain.worker.protocol.VatOutput;

/**
 * What a vat does with its turn, and who pays for that.
 *
 * <p>A long step takes several turns, of a slice each, and its output counts only at the last. So
 * no block waits for more than a slice of it, and other vats have their turns in between.
 */
final class VatTurns {
  /** Enough for an ordinary call to a small, cold vat. Above this, a slice is half a budget. */
  private static final long SLICE_COMPUTRONS_MIN = 12_000_000;

  /** A vat is cold unless it is among this many that ran last, whatever a node has loaded. */
  private static final int WARM_VATS = 100;

  /** For opening its store and starting an engine, and for evicting the one that makes way. */
  private static final long LOAD_COMPUTRONS = 1_000_000;

  private static final long LOAD_COMPUTRONS_PER_HEAP_BYTE = 2;

  private final Core core;
  private final KernelState state;
  private final Outputs outputs;
  private boolean hasLoaded;

  VatTurns(Core core, Outputs outputs) {
    this.core = core;
    this.outputs = outputs;
    state = core.state();
  }

  /** Gives the first step in a vat's window a turn, and returns how long that took. */
  long take(VatState vat) {
    Queued next = vat.window.get(0).queued();
    if (mustPause(vat, next)) {
      new Windows(core).withdraw(vat);
      return 0;
    }
    long before = vat.progress.get();
    long step = vat.collectedStep.get() + 1;
    long spent =
        core.port()
            .collect(vat.id, step, before + slice(), mayRunLong(vat))
            .map(collected -> finish(vat, next, collected) - before)
            .orElseGet(() -> vat.progress.add(slice()) - before);
    core.ledger().charge(spent);
    core.inputs().touch(vat);
    return spent;
  }

  /** Lets the vats that ran longest ago go cold. */
  void endBlock() {
    if (hasLoaded) {
      state.warm.allKeys().stream()
          .sorted(Comparator.comparingLong(state.warm::require).reversed())
          .skip(WARM_VATS)
          .forEachOrdered(state.warm::remove);
    }
  }

  private long slice() {
    return Math.max(SLICE_COMPUTRONS_MIN, state.params.require().backgroundComputrons() / 2);
  }

  /** A step that has begun runs to its end, unless it spends the last of its own vat's funds. */
  private boolean mustPause(VatState vat, Queued next) {
    if (vat.payer.get() == null || core.inputs().isOrder(next)) {
      return false;
    }
    long progress = vat.progress.get();
    boolean paysItself =
        !(core.inputs().causeOf(next) instanceof Cause.Bought)
            && core.inputs().payerOf(vat, next).equals(vat.party());
    return (progress == 0 || paysItself) && core.accounts().spendable(vat.party()) <= progress;
  }

  /** Handing a step to another thread takes time, which is spared the vats that are trusted. */
  private boolean mayRunLong(VatState vat) {
    Submitted next = vat.window.get(0);
    return next.computronsMax() > slice()
        && vat.info.require().program().content() != null
        && (vat.payer.get() != null
            || vat.id.equals(state.bridgeOwner.get())
            || next.queued().delivery().program() != null
            || core.inputs().isFromTransaction(next.queued()));
  }

  /** Returns the whole cost of a step. */
  private long finish(VatState vat, Queued queued, Cdp.Collected<VatOutput> collected) {
    VatOutput output = collected.output();
    TrackSize heap = collected.sizes().get(Heap.TRACK);
    long cost = output.computrons() + load(vat, heap);
    long toReplay = output.outcome().counts() ? output.computrons() : 0;
    vat.progress.set(0);
    vat.computrons.add(cost);
    core.accounts()
        .hold(
            vat,
            held ->
                new Holdings(
                    collected.sizes().stream().mapToLong(TrackSize::total).sum(),
                    held.codeBytes(),
                    heap.journal() == 0 ? 0 : held.replayComputrons() + toReplay));
    int items = output.acquired().size() + output.effects().size() + output.released().size();
    String payer = core.inputs().payerOf(vat, queued);
    core.accounts().bill(payer, cost + items * Ledger.COMPUTRONS_PER_ITEM);
    if (core.inputs().causeOf(queued) instanceof Cause.Bought bought) {
      if (queued.delivery().message() == null) {
        core.accounts().fund(payer, bought.computrons());
      } else {
        core.accounts().earn(payer, bought.computrons());
      }
    }
    outputs.take(vat, collected);
    return cost;
  }

  private long load(VatState vat, TrackSize heap) {
    boolean cold = state.warm.get(vat.id) == null;
    state.warm.put(vat.id, state.now.get());
    hasLoaded |= cold;
    return cold ? LOAD_COMPUTRONS + LOAD_COMPUTRONS_PER_HEAP_BYTE * heap.checkpoint() : 0;
  }
}
