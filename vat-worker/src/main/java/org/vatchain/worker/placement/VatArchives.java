package org.vatchain.worker.placement;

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
import org.vatchain.worker.LocalWorkers;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.remote.HostChannel;
import org.vatchain.worker.remote.ResumingStream;

/**
 * Reads the archives of a node's vats, wherever they are, beside the running kernel. One thread at
 * a time may use it.
 */
public final class VatArchives implements AutoCloseable {
  private final Path localVats;
  private final @Nullable Placement placement;
  private final Map<String, HostChannel> channels = new HashMap<>();

  /** {@code directory} is the kernel's. */
  public VatArchives(Path directory, Path localVats) {
    this.localVats = localVats;
    placement = Placement.existsIn(directory) ? Placement.open(Disk.DURABLE, directory) : null;
  }

  /** As {@link Archive#write}. A vat that moves meanwhile is followed. */
  public void write(VatId vat, long step, Hash hash, OutputStream out) throws IOException {
    for (ResumingStream resuming = new ResumingStream(out); ; resuming.rewind()) {
      String host = hostOf(vat);
      try {
        writeFrom(host, vat, step, hash, resuming);
        return;
      } catch (IOException | LocalFault e) {
        if (host.equals(hostOf(vat))) {
          throw e;
        }
      }
    }
  }

  @Override
  public void close() {
    channels.values().forEach(HostChannel::close);
    if (placement != null) {
      placement.close();
    }
  }

  private void writeFrom(String host, VatId vat, long step, Hash hash, OutputStream out)
      throws IOException {
    if (placement == null || host.equals(Placement.LOCAL)) {
      Archive.write(Disk.DURABLE, LocalWorkers.directoryOf(localVats, vat), step, hash, out);
      return;
    }
    Placement.Node node = placement.node();
    HostAndPort address =
        placement.hosts().stream()
            .filter(each -> each.id().equals(host))
            .findFirst()
            .orElseThrow()
            .address();
    channels
        .computeIfAbsent(host, unused -> new HostChannel(address, node.tls()))
        .export(node.id(), vat, step, hash, out, () -> host.equals(hostOf(vat)));
  }

  private String hostOf(VatId vat) {
    return placement == null ? Placement.LOCAL : placement.hostOf(vat).orElse(Placement.LOCAL);
  }
}
