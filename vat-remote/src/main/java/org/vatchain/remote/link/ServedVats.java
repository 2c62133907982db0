package org.vatchain.remote.link;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.MapMaker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Cdp;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.remote.link.Request.Handle;
import org.vatchain.worker.LocalVat;
import org.vatchain.worker.LocalWorkers;
import org.vatchain.worker.protocol.StoredVat;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;

/** The vats of a worker, as one session's requests find them. Thread-safe. */
final class ServedVats {
  /** Its monitor keeps a revert from coming between a step's input and its output. */
  private static final class OpenVat {
    final long runtime;
    final LocalVat vat;
    long reverts;

    OpenVat(long runtime, LocalVat vat) {
      this.runtime = runtime;
      this.vat = vat;
    }
  }

  private final WorkerFiles files;
  private final LocalWorkers workers;
  private final Map<VatId, OpenVat> open = new ConcurrentHashMap<>();

  /** For each vat, held while it is opened, closed, replaced or deleted, and then forgotten. */
  private final Map<VatId, Object> turns = new MapMaker().weakValues().makeMap();

  private volatile boolean closed;

  ServedVats(WorkerFiles files, LocalWorkers workers) {
    this.files = files;
    this.workers = workers;
  }

  /** Takes the place of an earlier runtime, whose Close may still be on its way. */
  LocalVat open(Handle handle) {
    VatId id = handle.vat();
    synchronized (turn(id)) {
      close(handle);
      checkState(!closed && !open.containsKey(id), "%s has been opened again since", id);
      if (!workers.holds(id)) {
        throw new LocalFault(files.vat(id) + " is gone; " + RemoteSite.HOW_TO_RECOVER);
      }
      LocalVat vat = workers.open(id);
      open.put(id, new OpenVat(handle.runtime(), vat));
      return vat;
    }
  }

  LocalVat get(Handle handle) {
    return find(handle).vat;
  }

  Cdp.Collected<VatOutput> step(Handle handle, long reverts, long step, VatInput input) {
    OpenVat runtime = find(handle);
    synchronized (runtime) {
      checkState(reverts == runtime.reverts, "step %s has been reverted", step);
      runtime.vat.submitInput(step, input);
      return runtime.vat.collectOutput(step);
    }
  }

  StoredVat.Extent revert(Handle handle, long reverts, long step) {
    OpenVat runtime = find(handle);
    synchronized (runtime) {
      long last = runtime.vat.extent().committed();
      if (step > last) {
        throw new LocalFault(
            "%s has lost step %s, and ends at step %s; %s"
                .formatted(handle.vat(), step, last, RemoteSite.HOW_TO_RECOVER));
      }
      runtime.reverts = reverts;
      runtime.vat.revert(step);
      return runtime.vat.extent();
    }
  }

  /** Closes this runtime, or an earlier one. */
  void close(Handle handle) {
    synchronized (turn(handle.vat())) {
      OpenVat runtime = open.get(handle.vat());
      if (runtime != null && runtime.runtime <= handle.runtime()) {
        open.remove(handle.vat());
        runtime.vat.close();
      }
    }
  }

  List<VatId> list() {
    return workers.list();
  }

  void create(VatId vat) {
    synchronized (turn(vat)) {
      closeAny(vat);
      workers.create(vat);
    }
  }

  /** A node moves one vat at a time, so one file serves. */
  void receive(boolean first, Bytes piece) throws IOException {
    if (first) {
      Files.write(files.incoming(), piece.array());
    } else {
      Files.write(files.incoming(), piece.array(), StandardOpenOption.APPEND);
    }
  }

  void install(VatId vat, Hash hash) throws IOException {
    synchronized (turn(vat)) {
      closeAny(vat);
      try {
        workers.install(vat, hash, files.incoming());
      } finally {
        Directories.delete(files.incoming());
      }
    }
  }

  void delete(VatId vat) {
    synchronized (turn(vat)) {
      closeAny(vat);
      workers.delete(vat);
    }
  }

  /** Ends every runtime, which cuts short the steps that are running, and opens no more. */
  void closeAll() {
    closed = true;
    // In this order, since a vat that is being opened has a turn before it is among the open ones.
    turns.keySet().forEach(this::closeAny);
    open.keySet().forEach(this::closeAny);
  }

  private void closeAny(VatId vat) {
    close(new Handle(vat, Long.MAX_VALUE));
  }

  private OpenVat find(Handle handle) {
    OpenVat runtime = open.get(handle.vat());
    checkState(runtime != null && runtime.runtime == handle.runtime(), "this runtime is closed");
    return requireNonNull(runtime);
  }

  private Object turn(VatId vat) {
    return turns.computeIfAbsent(vat, unused -> new Object());
  }
}
