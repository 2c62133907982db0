package org.vatchain.worker.engine;

import org.vatchain.worker.protocol.BundleSource;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.VatId;

/** Names all that a vat can observe of how it is run: its engine, its meter and its schedules. */
public interface WorkerVersion {
  /** The name that a {@link Program} gives. */
  String name();

  Tariff tariff();

  Cadence cadence();

  /** Makes the engine of one vat. Nothing is loaded yet. */
  Engine engine(VatId vat, Program program, Heap heap, BundleSource bundles);

  /** The same for a copy of the vat, whose steps are all undone and which no block waits for. */
  default Engine engineOfCopy(VatId vat, Program program, Heap heap, BundleSource bundles) {
    return engine(vat, program, heap, bundles);
  }
}
