package org.vatchain.remote.placement;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.store.Archive;
import org.vatchain.remote.link.ResumingStream;
import org.vatchain.remote.link.WorkerChannel;
import org.vatchain.worker.LocalWorkers;
import org.vatchain.worker.protocol.VatId;

/**
 * Reads the archives of a node's vats, wherever they are, beside the running kernel. One thread at
 * a time may use it.
 */
public final class VatArchives implements AutoCloseable {
  private final Path localVats;
  private final @Nullable Placement placement;
  private final Map<String, WorkerChannel> channels = new HashMap<>();

  /** {@code directory} is the kernel's. */
  public VatArchives(Path directory, Path localVats) {
    this.localVats = localVats;
    placement = Placement.existsIn(directory) ? Placement.open(Disk.DURABLE, directory) : null;
  }

  /** As {@link Archive#write}. A vat that moves meanwhile is followed. */
  public void write(VatId vat, long step, Hash hash, OutputStream out) throws IOException {
    for (ResumingStream resuming = new ResumingStream(out); ; resuming.rewind()) {
      String worker = workerOf(vat);
      try {
        writeFrom(worker, vat, step, hash, resuming);
        return;
      } catch (IOException | LocalFault e) {
        if (worker.equals(workerOf(vat))) {
          throw e;
        }
      }
    }
  }

  @Override
  public void close() {
    channels.values().forEach(WorkerChannel::close);
    if (placement != null) {
      placement.close();
    }
  }

  private void writeFrom(String worker, VatId vat, long step, Hash hash, OutputStream out)
      throws IOException {
    if (placement == null || worker.equals(Placement.LOCAL)) {
      Archive.write(Disk.DURABLE, LocalWorkers.directoryOf(localVats, vat), step, hash, out);
      return;
    }
    Placement.Node node = placement.node();
    HostAndPort address =
        placement.workers().stream()
            .filter(each -> each.id().equals(worker))
            .findFirst()
            .orElseThrow()
            .address();
    channels
        .computeIfAbsent(worker, unused -> new WorkerChannel(address, node.tls()))
        .export(node.id(), vat, step, hash, out, () -> worker.equals(workerOf(vat)));
  }

  private String workerOf(VatId vat) {
    return placement == null ? Placement.LOCAL : placement.workerOf(vat).orElse(Placement.LOCAL);
  }
}
