package org.vatchain.worker.protocol;

import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.Cdp;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.TrackSize;

/** A vat's runtime that also shows its committed steps, from which it can be rebuilt elsewhere. */
public interface StoredVat extends Cdp<VatInput, VatOutput> {
  /**
   * The steps that are on the disk.
   *
   * @param retiredHash the vat's hash after the last retired step
   * @param committedHash the same, after the last committed one
   */
  record Extent(long retired, Hash retiredHash, long committed, Hash committedHash) {}

  /** A committed step, with the vat's hash and size after it. */
  record Saved(VatInput input, VatOutput output, Hash hash, List<TrackSize> sizes) {}

  /**
   * Collects the next step, unless it costs more than {@code computronsMax}. Such a step runs on,
   * and is not waited for.
   *
   * @param mayRunLong a hint, which changes no answer
   */
  Optional<Collected<VatOutput>> collectWithin(long step, long computronsMax, boolean mayRunLong);

  Extent extent();

  /** Unretired, committed steps from {@code first} on: at least one, and a megabyte or so. */
  List<Saved> recall(long first);

  /** Hints that the vat will soon be busy. Does not wait. */
  void warm();
}
