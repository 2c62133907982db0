package org.vatchain.worker.vat;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.runtime.Machine;
import org.vatchain.cdp.store.HashedStore;
import org.vatchain.cdp.text.Text;
import org.vatchain.worker.engine.EngineDied;
import org.vatchain.worker.engine.VatFault;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Delivery.Deliver;
import org.vatchain.worker.protocol.Delivery.Replay;
import org.vatchain.worker.protocol.Delivery.Upgrade;
import org.vatchain.worker.protocol.Outcome;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;

/** A vat's transition function. This is where the three kinds of failure part ways. */
public final class VatMachine implements Machine<VatInput, VatOutput> {
  /** Hears what the keeper of many vats needs to know to bound their engines. */
  public interface Observer {
    /** The vat's engine is loaded, and has just been used. It holds this much memory. */
    void engineUsed(long bytes);

    void engineUnloaded();

    void closed();
  }

  private static final Logger LOG = LoggerFactory.getLogger(VatMachine.class);
  private static final Codec<VatInput> INPUT = Codec.of(VatInput.class);
  private static final Codec<VatOutput> OUTPUT = Codec.of(VatOutput.class);

  /** An engine that dies this often on one step will not get through it. */
  private static final int ATTEMPTS_MAX = 5;

  private static final int REASON_LENGTH_MAX = 10_000;

  private final VatId id;
  private final HashedStore store;
  private final RunningVat vat;
  private final History history;
  private final Observer observer;
  private volatile boolean aborted;

  public VatMachine(VatId id, HashedStore store, VatContext context, Observer observer) {
    this.id = id;
    this.store = store;
    this.observer = observer;
    vat = new RunningVat(id, store, context);
    history = new History(store);
  }

  @Override
  public Codec<VatInput> inputCodec() {
    return INPUT;
  }

  @Override
  public Codec<VatOutput> outputCodec() {
    return OUTPUT;
  }

  @Override
  public VatOutput step(long step, VatInput input) {
    VatOutput output = runUntilNoEngineDies(step, input);
    history.record(step, input, output);
    if (vat.exists() && history.bytes() > History.BYTES_MAX) {
      vat.stopKeepingHistory();
    }
    if (!vat.exists() || !vat.incarnation().keepsHistory()) {
      history.forget();
    }
    noteIfLoaded();
    return output;
  }

  @Override
  public long cost(VatOutput output) {
    return output.computrons();
  }

  /** Loads the engine ahead of need. */
  public void warm() {
    if (vat.exists()) {
      try {
        vat.engine().load();
      } catch (EngineDied e) {
        vat.forget();
      }
      noteIfLoaded();
    }
  }

  /** Frees the engine, between steps. */
  public void evict() {
    try {
      if (vat.isLoaded()) {
        vat.engine().park();
      }
    } catch (EngineDied e) {
      LOG.warn("evicting {}: {}", id, e.getMessage());
    } finally {
      vat.forget();
    }
  }

  @Override
  public void reset() {
    vat.forget();
    observer.engineUnloaded();
  }

  @Override
  public void abort() {
    aborted = true;
    vat.unloadEngine();
    observer.closed();
  }

  static CapData reasonOf(VatFault fault) {
    return CapData.error(Text.shorten(fault.reason(), REASON_LENGTH_MAX));
  }

  /** An engine's death is local: the step is run again, and nothing in state shows it. */
  private VatOutput runUntilNoEngineDies(long step, VatInput input) {
    for (int attempt = 1; ; attempt++) {
      try {
        return run(step, input);
      } catch (EngineDied e) {
        if (aborted || attempt == ATTEMPTS_MAX) {
          throw new LocalFault("the engine of " + id + " cannot run step " + step, e);
        }
        LOG.warn("reloading {} at step {}: {}", id, step, e.getMessage());
        undo();
      }
    }
  }

  private VatOutput run(long step, VatInput input) {
    vat.beginStep();
    Crank crank = vat.crank(step, input);
    Delivery delivery = input.delivery();
    if (store.get(VatKeys.ENDED) != null) {
      // The kernel submitted this before it learned of the end, and will not collect it.
      return crank.outputWhenUndone(new Outcome.Undone(CapData.error("vat terminated")));
    }
    if (delivery instanceof Upgrade) {
      crank = reapOldHeap(crank, step, input);
    }
    VatOutput output;
    try {
      output = perform(delivery, crank);
    } catch (VatFault fault) {
      output = recover(fault, delivery, crank);
    }
    if (output.outcome() instanceof Outcome.Ended) {
      store.set(VatKeys.ENDED, Bytes.EMPTY);
      vat.forget();
    }
    return output;
  }

  private VatOutput perform(Delivery delivery, Crank crank) {
    if (delivery instanceof Replay replay) {
      return replay(replay, crank);
    } else if (delivery instanceof Delivery.Migrate migrate) {
      vat.migrate(migrate.workerVersion(), crank);
    } else if (delivery instanceof Delivery.DropHistory) {
      vat.stopKeepingHistory();
    } else {
      vat.run(delivery, crank);
      if (crank.outcome() instanceof Outcome.Done) {
        vat.snapshotIfDue(crank);
      }
    }
    return crank.output();
  }

  /** An upgrade must rescue a vat whatever its heap holds, so it goes on even if this faults. */
  private Crank reapOldHeap(Crank crank, long step, VatInput input) {
    try {
      vat.dispatcher(crank).reap();
      return crank;
    } catch (VatFault fault) {
      undo();
      Crank afresh = vat.crank(step, input);
      afresh.meter().withoutLimit(() -> afresh.charge(crank.meter().computrons()));
      return afresh;
    }
  }

  private VatOutput replay(Replay replay, Crank crank) {
    new ReplayUpgrade(vat, store, history, replay.program(), crank).run();
    if (replay.dryRun()) {
      undo();
      return crank.outputWhenUndone(Outcome.DONE);
    }
    vat.snapshot(crank);
    return crank.output();
  }

  private VatOutput recover(VatFault fault, Delivery delivery, Crank crank) {
    CapData reason = reasonOf(fault);
    if (delivery instanceof Delivery.Create) {
      undo();
      return crank.outputWhenUndone(new Outcome.Ended(true, reason));
    } else if (fault.isDeclined() && delivery.message() != null) {
      // No heap has seen the message, so the engine stays as it is.
      store.undoOpenStep();
      return crank.outputWhenUndone(new Outcome.Undone(reason));
    }
    store.undoOpenStep();
    vat.undoStep(crank);
    boolean onlyRejects =
        delivery instanceof Upgrade
            || delivery instanceof Replay
            || delivery instanceof Delivery.Pay
            || (delivery instanceof Deliver deliver && deliver.survivesFault());
    return crank.outputWhenUndone(
        onlyRejects ? new Outcome.Undone(reason) : new Outcome.Faulted(reason));
  }

  private void undo() {
    store.undoOpenStep();
    vat.forget();
  }

  private void noteIfLoaded() {
    if (vat.isLoaded()) {
      observer.engineUsed(vat.engine().residentBytes());
    } else {
      observer.engineUnloaded();
    }
  }
}
