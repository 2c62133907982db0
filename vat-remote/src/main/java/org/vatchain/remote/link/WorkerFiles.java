package org.vatchain.remote.link;

import java.nio.file.Files;
import java.nio.file.Path;
import org.vatchain.worker.LocalWorkers;
import org.vatchain.worker.protocol.VatId;

/** Where a worker's files lie. Its vats are laid out as below a kernel's directory. */
public record WorkerFiles(Path directory) {
  /** Whether a worker has used this directory. */
  public boolean exist() {
    return Files.exists(tenancy());
  }

  Path tenancy() {
    return directory.resolve("tenancy.sqlite");
  }

  Path vats() {
    return directory.resolve("vats");
  }

  Path vat(VatId vat) {
    return LocalWorkers.directoryOf(vats(), vat);
  }

  Path incoming() {
    return directory.resolve("incoming.archive");
  }
}
