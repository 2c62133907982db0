package org.vatchain.worker.vat;

import java.util.List;
import org.vatchain.cdp.LocalFault;
import org.vatchain.worker.engine.WorkerVersion;
import org.vatchain.worker.protocol.BundleSource;

/**
 * What the worker of any vat is given.
 *
 * @param versions the engines that this node has
 */
public record VatContext(List<WorkerVersion> versions, BundleSource bundles) {
  WorkerVersion version(String name) {
    for (WorkerVersion version : versions) {
      if (version.name().equals(name)) {
        return version;
      }
    }
    throw new LocalFault("this vatd has no worker version " + name);
  }
}
