package org.vatchain.app.snapshot;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.swingset.Mirror;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.kernel.KernelFiles;
import org.vatchain.kernel.api.Report;
import org.vatchain.worker.protocol.VatId;

/**
 * The kernel or a vat, as the host's state names it. A snapshot is the host's state and then these,
 * so a joiner learns from what it has verified which parts are due, and their hashes.
 *
 * @param vat none for the kernel
 * @param directory where it lies when it is on this machine, as it is after a restore
 */
record Part(@Nullable VatId vat, Path directory, long step, Hash hash) {
  /** The name of the artifact that comes before the parts. */
  static final String HOST = "host";

  /** The kernel, and then each living vat that has taken a step, by id. */
  static List<Part> allOf(StateView host, Path kernelDirectory) {
    KernelFiles files = new KernelFiles(kernelDirectory);
    Mirror.KernelState kernel = Mirror.KERNEL.get(host);
    List<Part> parts = new ArrayList<>();
    parts.add(new Part(null, files.kernel(), kernel.step(), kernel.hash()));
    for (Bytes id : Mirror.VATS.ids(host, Integer.MAX_VALUE)) {
      Report.VatChanged vat = Mirror.VATS.get(host, id);
      if (vat.step() > 0) {
        parts.add(new Part(vat.id(), files.vat(vat.id()), vat.step(), vat.hash()));
      }
    }
    return parts;
  }

  /** The name of its artifact. */
  String name() {
    return vat == null ? "kernel" : vat.toString();
  }
}
