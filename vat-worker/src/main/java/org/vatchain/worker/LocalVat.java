package org.vatchain.worker;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.runtime.LocalCdp;
import org.vatchain.cdp.runtime.MemoryBudget;
import org.vatchain.cdp.store.HashedStore;
import org.vatchain.cdp.store.SavedStep;
import org.vatchain.worker.protocol.StoredVat;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;
import org.vatchain.worker.vat.VatMachine;

/** A vat that is open in this process. */
public final class LocalVat implements StoredVat {
  private static final int RECALL_BYTES = 1 << 20;

  private final HashedStore store;
  private final VatMachine machine;
  private final WorkerOptions options;
  private final LocalCdp<VatInput, VatOutput> cdp;

  LocalVat(HashedStore store, VatMachine machine, WorkerOptions options, MemoryBudget budget) {
    this.store = store;
    this.machine = machine;
    this.options = options;
    cdp = new LocalCdp<>(store, machine, options.ahead(), budget);
  }

  @Override
  public void submitInput(long step, VatInput input) {
    cdp.submitInput(step, input);
  }

  @Override
  public Collected<VatOutput> collectOutput(long step) {
    return cdp.collectOutput(step);
  }

  @Override
  public Optional<Collected<VatOutput>> collectWithin(
      long step, long computronsMax, boolean mayRunLong) {
    return cdp.collectWithin(step, computronsMax, mayRunLong, options.background());
  }

  /** The least that a running step will cost. */
  public long progress(long step) {
    return cdp.progress(step);
  }

  @Override
  public void commit(long step, Hash hash) {
    cdp.commit(step, hash);
  }

  @Override
  public void retire(long upToStep) {
    cdp.retire(upToStep);
  }

  @Override
  public void revert(long backToStep) {
    cdp.revert(backToStep);
  }

  @Override
  public void close() {
    cdp.close();
  }

  @Override
  public Extent extent() {
    long retired = store.retiredStep();
    long committed = store.committedStep();
    return new Extent(
        retired, store.headAt(retired).hash(), committed, store.headAt(committed).hash());
  }

  @Override
  public List<Saved> recall(long first) {
    List<Saved> steps = new ArrayList<>();
    long bytes = 0;
    do {
      SavedStep saved = store.saved(first + steps.size());
      bytes += (long) saved.input().size() + saved.output().size();
      steps.add(
          new Saved(
              machine.inputCodec().decode(saved.input()),
              machine.outputCodec().decode(saved.output()),
              saved.hash(),
              store.headAt(saved.step()).sizes()));
    } while (bytes < RECALL_BYTES && first + steps.size() <= store.committedStep());
    return steps;
  }

  @Override
  public void warm() {
    options.ahead().execute(this::loadEngine);
  }

  /** Loads the engine on this thread, unless a step is running. */
  public void loadEngine() {
    cdp.tryBetweenSteps(machine::warm);
  }

  /** Frees the engine and then runs {@code evicted}, unless a step is running. */
  void tryEvicting(Runnable evicted) {
    cdp.tryBetweenSteps(
        () -> {
          machine.evict();
          evicted.run();
        });
  }
}
