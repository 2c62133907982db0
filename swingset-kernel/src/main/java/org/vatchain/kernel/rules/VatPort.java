package org.vatchain.kernel.rules;

import org.vatchain.cdp.Cdp;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;

/** How the rules reach the vats. However far a worker has got, the answers are the same. */
public interface VatPort {
  boolean isOpen(VatId vat);

  /** Opens a vat, and makes it forget any step after {@code collectedStep}. */
  void open(VatId vat, long collectedStep);

  void submit(VatId vat, long step, VatInput input);

  Cdp.Collected<VatOutput> collect(VatId vat, long step);

  /** Stops a vat that has ended. */
  void stop(VatId vat);
}
