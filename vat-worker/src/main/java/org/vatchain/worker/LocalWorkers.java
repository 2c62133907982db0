package org.vatchain.worker;

import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.vatchain.cdp.Cdp;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.runtime.LocalCdp;
import org.vatchain.cdp.store.HashedStore;
import org.vatchain.worker.protocol.BundleSource;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;
import org.vatchain.worker.protocol.Workers;
import org.vatchain.worker.vat.VatContext;
import org.vatchain.worker.vat.VatMachine;

/** Vats in this process, each in a directory that is named by its id. Thread-safe. */
public final class LocalWorkers implements Workers {
  private record OpenVat(LocalCdp<VatInput, VatOutput> cdp, VatMachine machine) {}

  private final Path directory;
  private final WorkerOptions options;
  private final VatContext context;
  private final Map<VatId, OpenVat> open = new ConcurrentHashMap<>();

  /** Vats whose engines are loaded, the longest unused first. Guarded by itself. */
  private final Set<VatId> online = new LinkedHashSet<>();

  public LocalWorkers(Path directory, WorkerOptions options, BundleSource bundles) {
    this.directory = directory;
    this.options = options;
    context = new VatContext(options.versions(), bundles);
  }

  /** Where the state of a vat lies, below the directory of all vats. */
  public static Path directoryOf(Path directory, VatId vat) {
    return directory.resolve(vat.toString());
  }

  @Override
  public Cdp<VatInput, VatOutput> open(VatId vat) {
    HashedStore store =
        HashedStore.open(options.disk(), directoryOf(directory, vat), options.background());
    VatMachine machine =
        new VatMachine(
            vat,
            store,
            context,
            new VatMachine.Observer() {
              @Override
              public void engineUsed() {
                evictBeyondLimit(vat);
              }

              @Override
              public void closed() {
                open.remove(vat);
                setOffline(vat);
              }
            });
    LocalCdp<VatInput, VatOutput> cdp = new LocalCdp<>(store, machine, options.ahead());
    open.put(vat, new OpenVat(cdp, machine));
    return cdp;
  }

  @Override
  public void warm(VatId vat) {
    OpenVat runtime = open.get(vat);
    if (runtime != null) {
      options.ahead().execute(() -> runtime.cdp.tryBetweenSteps(runtime.machine::warm));
    }
  }

  @Override
  public List<VatId> list() {
    return Directories.list(directory).stream()
        .flatMap(entry -> VatId.parse(entry.getFileName().toString()).stream())
        .toList();
  }

  @Override
  public void delete(VatId vat) {
    Directories.delete(directoryOf(directory, vat));
  }

  /**
   * A vat in the middle of a step is passed over, and is evicted later if it is still the oldest.
   */
  private void evictBeyondLimit(VatId justUsed) {
    List<VatId> oldest;
    synchronized (online) {
      online.remove(justUsed);
      online.add(justUsed);
      if (online.size() <= options.onlineMax()) {
        return;
      }
      oldest = online.stream().limit(online.size() - (long) options.onlineMax()).toList();
    }
    for (VatId vat : oldest) {
      OpenVat runtime = open.get(vat);
      if (runtime == null) {
        setOffline(vat);
      } else {
        runtime.cdp.tryBetweenSteps(
            () -> {
              runtime.machine.evict();
              setOffline(vat);
            });
      }
    }
  }

  private void setOffline(VatId vat) {
    synchronized (online) {
      online.remove(vat);
    }
  }
}
