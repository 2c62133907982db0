package org.vatchain.kernel.rules;

import java.util.Optional;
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

  /** Nothing if the step costs more than that. {@code mayRunLong} is only a hint. */
  Optional<Cdp.Collected<VatOutput>> collect(
      VatId vat, long step, long computronsMax, boolean mayRunLong);

  /** Closes a vat, which forgets every step that was not collected. */
  void stop(VatId vat);
}
