package org.vatchain.kernel.rules;

import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Cdp;
import org.vatchain.cdp.Hash;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;

/** How the rules reach the vats. However far a worker has got, the answers are the same. */
public interface VatPort {
  boolean isOpen(VatId vat);

  /** Opens a vat, and makes it forget any step after {@code collectedStep}, which has this hash. */
  void open(VatId vat, long collectedStep, @Nullable Hash hash);

  void submit(VatId vat, long step, VatInput input);

  Cdp.Collected<VatOutput> collect(VatId vat, long step);

  /** Stops a vat that has ended. */
  void stop(VatId vat);
}
