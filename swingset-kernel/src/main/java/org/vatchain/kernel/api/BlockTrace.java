package org.vatchain.kernel.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.Span;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;

/**
 * The steps of vats that one block collected, in that order. It is for logs and displays, and is no
 * part of state. A block that is answered from its saved output leaves no trace.
 *
 * @param background when its background phase ran, or nothing if no thread began that ahead
 * @param awaitedMicros how long the block then had to wait for that phase
 * @param foregroundMicros how long the other phase took
 */
public record BlockTrace(
    long height, List<Step> steps, Span background, long awaitedMicros, long foregroundMicros) {
  /**
   * One step of a vat.
   *
   * @param background whether the background phase collected it
   * @param hash the vat's hash after the step
   * @param action the id of the host's action that awaits its result, if one does
   */
  public record Step(
      VatId vat,
      String vatName,
      long step,
      boolean background,
      VatInput input,
      VatOutput output,
      Hash hash,
      Span span,
      @Nullable String action) {}
}
