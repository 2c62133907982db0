package org.vatchain.worker;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.store.StoreCopy;
import org.vatchain.worker.engine.EngineDied;
import org.vatchain.worker.protocol.Trial;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.vat.CopiedVat;
import org.vatchain.worker.vat.VatContext;

/**
 * The copies of one machine's vats, kept between trials. Thread-safe: a trial has its copy to
 * itself, so a second one of the same vat loads another.
 */
final class CopyPool implements AutoCloseable {
  private final VatContext context;
  private final MemoryLimits.Copies limits;
  private final OnlineEngines sizes;
  private final Map<VatId, CopiedVat> idle = new HashMap<>();
  private final Set<CopiedVat> lent = new HashSet<>();
  private boolean closed;

  CopyPool(VatContext context, MemoryLimits.Copies limits) {
    this.context = context;
    this.limits = limits;
    sizes = new OnlineEngines(limits.countMax(), limits.bytesMax());
  }

  List<Trial.Output> run(Trial trial, Path directory) {
    try {
      return runOnce(trial, directory);
    } catch (EngineDied e) {
      // It may have died long ago, while it was idle.
      return runOnce(trial, directory);
    }
  }

  synchronized void drop(VatId vat) {
    sizes.remove(vat);
    Optional.ofNullable(idle.remove(vat)).ifPresent(CopiedVat::unload);
  }

  @Override
  public synchronized void close() {
    closed = true;
    Iterables.concat(idle.values(), lent).forEach(CopiedVat::unload);
    idle.clear();
  }

  private List<Trial.Output> runOnce(Trial trial, Path directory) {
    Stopwatch running = Stopwatch.createStarted();
    try (StoreCopy store = StoreCopy.open(directory, trial.step(), trial.hash())) {
      CopiedVat copy = lend(trial.vat());
      OptionalLong bytes = OptionalLong.empty();
      try {
        List<Trial.Output> outputs =
            copy.run(trial, store, () -> running.elapsed().compareTo(Trial.PATIENCE) < 0);
        bytes = copy.residentBytes();
        return outputs;
      } finally {
        takeBack(trial.vat(), copy, bytes);
      }
    }
  }

  private synchronized CopiedVat lend(VatId vat) {
    if (closed) {
      throw new LocalFault("the vats have been closed");
    }
    sizes.remove(vat);
    CopiedVat copy = requireNonNullElseGet(idle.remove(vat), () -> new CopiedVat(vat, context));
    lent.add(copy);
    return copy;
  }

  /** A copy with no size is not fit to keep. */
  private synchronized void takeBack(VatId vat, CopiedVat copy, OptionalLong bytes) {
    lent.remove(copy);
    if (closed || bytes.isEmpty() || bytes.getAsLong() > limits.bytesMax()) {
      copy.unload();
      return;
    }
    drop(vat);
    idle.put(vat, copy);
    sizes.used(vat, bytes.getAsLong()).forEach(this::drop);
  }
}
