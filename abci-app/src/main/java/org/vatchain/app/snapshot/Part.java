package org.vatchain.app.snapshot;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.vatchain.app.store.StateView;
import org.vatchain.app.swingset.Mirror;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.kernel.KernelFiles;
import org.vatchain.kernel.api.Report;

/**
 * The kernel or a vat, as the host's state names it. A snapshot is the host's state and then these,
 * so a joiner learns from what it has verified which parts are due, and their hashes.
 */
record Part(String name, Path directory, long step, Hash hash) {
  /** The name of the artifact that comes before the parts. */
  static final String HOST = "host";

  /** The kernel, and then each living vat that has taken a step, by id. */
  static List<Part> allOf(StateView host, Path kernelDirectory) {
    KernelFiles files = new KernelFiles(kernelDirectory);
    Mirror.KernelState kernel = Mirror.KERNEL.get(host);
    List<Part> parts = new ArrayList<>();
    parts.add(new Part("kernel", files.kernel(), kernel.step(), kernel.hash()));
    for (Bytes id : Mirror.VATS.ids(host, Integer.MAX_VALUE)) {
      Report.VatChanged vat = Mirror.VATS.get(host, id);
      if (vat.step() > 0) {
        parts.add(new Part(vat.id().toString(), files.vat(vat.id()), vat.step(), vat.hash()));
      }
    }
    return parts;
  }
}
