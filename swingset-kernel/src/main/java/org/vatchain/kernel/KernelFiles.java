package org.vatchain.kernel;

import java.nio.file.Path;
import org.vatchain.worker.LocalWorkers;
import org.vatchain.worker.protocol.VatId;

/** Where the CDPs of a kernel lie, below its directory. */
public record KernelFiles(Path directory) {
  public Path kernel() {
    return directory.resolve("kernel");
  }

  public Path vats() {
    return directory.resolve("vats");
  }

  public Path vat(VatId id) {
    return LocalWorkers.directoryOf(vats(), id);
  }
}
