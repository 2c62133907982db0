package org.vatchain.worker.remote;

import java.nio.file.Files;
import java.nio.file.Path;
import org.vatchain.worker.LocalWorkers;
import org.vatchain.worker.protocol.VatId;

/** Where a host's files lie. Its vats are laid out as below a kernel's directory. */
public record HostFiles(Path directory) {
  /** Whether a host has used this directory. */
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
