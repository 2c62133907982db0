package org.vatchain.worker.engine;

import org.vatchain.worker.protocol.BundleSource;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.VatId;

/** A kind of engine. Once released, its behaviour never changes; a vat moves on by upgrade. */
public interface WorkerVersion {
  /** The name that a {@link Program} gives. */
  String name();

  /** Makes the engine of one vat. Nothing is loaded yet. */
  Engine engine(VatId vat, Program program, Heap heap, BundleSource bundles);
}
