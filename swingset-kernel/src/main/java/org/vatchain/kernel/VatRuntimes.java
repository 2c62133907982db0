package org.vatchain.kernel;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Cdp;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.Task;
import org.vatchain.kernel.api.Report.VatChanged;
import org.vatchain.kernel.rules.VatPort;
import org.vatchain.worker.protocol.StoredVat;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;
import org.vatchain.worker.protocol.Workers;

/**
 * The runtimes of the open vats. One thread at a time uses them, but any may {@link #halt} them.
 */
final class VatRuntimes implements VatPort {
  private static final class OpenVat {
    final StoredVat cdp;
    long submitted;
    long collected;
    @Nullable Hash collectedHash;
    long committed;

    OpenVat(StoredVat cdp, long step) {
      this.cdp = cdp;
      submitted = step;
      collected = step;
      committed = step;
    }
  }

  /** Each takes a thread while it waits for the disk. */
  private static final int COMMITS_AT_ONCE_MAX = 32;

  private final Workers workers;
  private final KernelOptions options;

  /** The longest unused first. */
  private final Map<VatId, OpenVat> open = new LinkedHashMap<>(16, 0.75f, true);

  /** For each vat, the step up to which it may retire when it next commits. */
  private final Map<VatId, Long> retirable = new HashMap<>();

  private boolean halted;

  VatRuntimes(Workers workers, KernelOptions options) {
    this.workers = workers;
    this.options = options;
  }

  @Override
  public synchronized boolean isOpen(VatId vat) {
    return open.containsKey(vat);
  }

  /** Later steps may come from another binary, or from a block that has been rolled back. */
  @Override
  public synchronized void open(VatId vat, long collectedStep, @Nullable Hash hash) {
    checkState(!halted, "the kernel is stopping");
    OpenVat runtime = new OpenVat(workers.open(vat), collectedStep);
    open.put(vat, runtime);
    runtime.cdp.revert(collectedStep);
    if (hash != null) {
      // Writes nothing, but refuses a store that holds another history of this vat.
      runtime.cdp.commit(collectedStep, hash);
    }
  }

  @Override
  public void submit(VatId vat, long step, VatInput input) {
    OpenVat runtime = runtime(vat);
    runtime.cdp.submitInput(step, input);
    runtime.submitted = step;
  }

  @Override
  public Optional<Cdp.Collected<VatOutput>> collect(
      VatId vat, long step, long computronsMax, boolean mayRunLong) {
    OpenVat runtime = runtime(vat);
    Optional<Cdp.Collected<VatOutput>> collected =
        runtime.cdp.collectWithin(step, computronsMax, mayRunLong);
    if (collected.isPresent()) {
      runtime.collected = step;
      runtime.collectedHash = collected.get().hash();
    }
    return collected;
  }

  /** The collected steps of one that has ended are kept too, since a rollback may bring it back. */
  @Override
  public void stop(VatId vat) {
    if (isOpen(vat)) {
      OpenVat runtime = runtime(vat);
      if (runtime.collected > runtime.committed) {
        runtime.cdp.commit(runtime.collected, requireNonNull(runtime.collectedHash));
      }
      close(vat);
    }
  }

  /** Notes that no kernel step which can still be reached needs this vat's earlier steps. */
  void allowRetiring(VatChanged vat) {
    retirable.put(vat.id(), vat.step());
  }

  /** Deletes a vat that no reachable kernel step knows. */
  void delete(VatId vat) {
    retirable.remove(vat);
    workers.delete(vat);
  }

  /** Hints that an open vat will soon be busy. */
  void warm(VatId vat) {
    runtime(vat).cdp.warm();
  }

  /** Moves a vat whose collected steps are committed. Its window is submitted again, there. */
  void move(VatId vat) {
    if (isOpen(vat)) {
      close(vat);
    }
    workers.move(vat);
  }

  /** Commits the vats in parallel, and then closes the idle ones beyond the limit. */
  void commit(Collection<VatChanged> vats) {
    List<VatChanged> due =
        vats.stream()
            .filter(vat -> isOpen(vat.id()) && vat.step() > runtime(vat.id()).committed)
            .toList();
    for (List<VatChanged> group : Lists.partition(due, COMMITS_AT_ONCE_MAX)) {
      List<Task<OpenVat>> commits = group.stream().map(this::startCommit).toList();
      try {
        commits.forEach(Task::join);
      } finally {
        commits.forEach(Task::abandon);
      }
    }
    idleBeyondLimit().forEach(this::close);
  }

  /** Closes every runtime, and refuses to open any until {@link #resume}. */
  void halt() {
    List<OpenVat> runtimes;
    synchronized (this) {
      halted = true;
      runtimes = List.copyOf(open.values());
      open.clear();
    }
    runtimes.forEach(runtime -> runtime.cdp.close());
  }

  synchronized void resume() {
    halted = false;
  }

  private Task<OpenVat> startCommit(VatChanged vat) {
    OpenVat runtime = runtime(vat.id());
    Long retired = retirable.remove(vat.id());
    return Task.offer(
        options.background(),
        () -> {
          if (retired != null) {
            runtime.cdp.retire(retired);
          }
          runtime.cdp.commit(vat.step(), vat.hash());
          runtime.committed = vat.step();
          return runtime;
        });
  }

  private synchronized List<VatId> idleBeyondLimit() {
    return open.entrySet().stream()
        .filter(entry -> entry.getValue().submitted == entry.getValue().committed)
        .limit(Math.max(0, open.size() - (long) options.vatsOnlineMax() * workers.machines()))
        .map(Map.Entry::getKey)
        .toList();
  }

  private void close(VatId vat) {
    runtime(vat).cdp.close();
    synchronized (this) {
      open.remove(vat);
    }
  }

  private synchronized OpenVat runtime(VatId vat) {
    OpenVat runtime = open.get(vat);
    checkState(runtime != null, "%s is not open", vat);
    return requireNonNull(runtime);
  }
}
