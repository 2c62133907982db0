package org.vatchain.worker;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.runtime.MemoryBudget;
import org.vatchain.cdp.store.Archive;
import org.vatchain.cdp.store.HashedStore;
import org.vatchain.worker.protocol.BundleSource;
import org.vatchain.worker.protocol.Trial;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.Workers;
import org.vatchain.worker.vat.VatContext;
import org.vatchain.worker.vat.VatMachine;

/** Vats in this process, each in a directory that is named by its id. Thread-safe. */
public final class LocalWorkers implements Workers, Site {
  private final Path directory;
  private final WorkerOptions options;
  private final VatContext context;
  private final Map<VatId, LocalVat> open = new ConcurrentHashMap<>();

  private final OnlineEngines online;
  private final MemoryBudget budget;
  private final CopyPool copies;

  public LocalWorkers(Path directory, WorkerOptions options, BundleSource bundles) {
    this.directory = directory;
    this.options = options;
    online = new OnlineEngines(options.onlineMax(), options.memory().engineBytesMax());
    budget = new MemoryBudget(options.memory().stepBytesMax(), online::areOverdrawn);
    context = new VatContext(options.versions(), bundles);
    copies = new CopyPool(context, options.memory().copies());
  }

  /** Where the state of a vat lies, below the directory of all vats. */
  public static Path directoryOf(Path directory, VatId vat) {
    return directory.resolve(vat.toString());
  }

  @Override
  public LocalVat open(VatId vat) {
    HashedStore store =
        HashedStore.open(options.disk(), directoryOf(directory, vat), options.background());
    VatMachine machine =
        new VatMachine(
            vat,
            store,
            context,
            new VatMachine.Observer() {
              @Override
              public void engineUsed(long bytes) {
                evict(online.used(vat, bytes));
              }

              @Override
              public void engineUnloaded() {
                setOffline(vat);
              }

              @Override
              public void closed() {
                open.remove(vat);
                setOffline(vat);
              }
            });
    LocalVat runtime = new LocalVat(store, machine, options, budget);
    open.put(vat, runtime);
    return runtime;
  }

  public boolean holds(VatId vat) {
    return Files.isDirectory(directoryOf(directory, vat));
  }

  @Override
  public void create(VatId vat) {
    delete(vat);
    Directories.create(directoryOf(directory, vat));
  }

  @Override
  public void install(VatId vat, Hash hash, Path archive) throws IOException {
    create(vat);
    try (InputStream in = new BufferedInputStream(Files.newInputStream(archive))) {
      Archive.restore(options.disk(), directoryOf(directory, vat), hash, in);
    } catch (BadInput e) {
      throw new LocalFault("cannot install " + vat + ": " + e.getMessage());
    }
    options.disk().sync(directoryOf(directory, vat));
  }

  @Override
  public void export(VatId vat, long step, Hash hash, OutputStream out) throws IOException {
    Archive.write(options.disk(), directoryOf(directory, vat), step, hash, out);
  }

  @Override
  public List<VatId> list() {
    return list(directory);
  }

  /** The vats that have state below the directory of all vats. */
  public static List<VatId> list(Path directory) {
    return Directories.list(directory).stream()
        .flatMap(entry -> VatId.parse(entry.getFileName().toString()).stream())
        .toList();
  }

  @Override
  public void delete(VatId vat) {
    copies.drop(vat);
    Directories.delete(directoryOf(directory, vat));
  }

  @Override
  public List<Trial.Output> runOnCopy(Trial trial) {
    return copies.run(trial, directoryOf(directory, trial.vat()));
  }

  @Override
  public void close() {
    copies.close();
  }

  @Override
  public String toString() {
    return "this machine";
  }

  /**
   * A vat in the middle of a step is passed over, and is evicted later if it is still the oldest.
   */
  private void evict(List<VatId> oldest) {
    for (VatId vat : oldest) {
      LocalVat runtime = open.get(vat);
      if (runtime == null) {
        setOffline(vat);
      } else {
        runtime.tryEvicting(() -> setOffline(vat));
      }
    }
  }

  private void setOffline(VatId vat) {
    if (online.remove(vat)) {
      budget.reconsider();
    }
  }
}
