package org.vatchain.xs.liveslots;

import static java.util.Objects.requireNonNull;

import org.vatchain.worker.engine.Engine;
import org.vatchain.worker.engine.Heap;
import org.vatchain.worker.engine.WorkerVersion;
import org.vatchain.worker.protocol.BundleSource;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.VatId;

/** Runs JavaScript vats, one process for each that is online. */
public final class XsnapVersion implements WorkerVersion {
  @Override
  public String name() {
    return Program.XSNAP_1;
  }

  @Override
  public Engine engine(VatId vat, Program program, Heap heap, BundleSource bundles) {
    return new LiveslotsEngine(vat, heap, () -> bundles.fetch(requireNonNull(program.content())));
  }
}
