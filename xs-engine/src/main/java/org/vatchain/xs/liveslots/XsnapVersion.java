package org.vatchain.xs.liveslots;

import static java.util.Objects.requireNonNull;

import org.vatchain.worker.engine.Cadence;
import org.vatchain.worker.engine.Engine;
import org.vatchain.worker.engine.Heap;
import org.vatchain.worker.engine.Tariff;
import org.vatchain.worker.engine.WorkerVersion;
import org.vatchain.worker.protocol.BundleSource;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.xs.process.XsEngine;

/**
 * Runs JavaScript vats, one process for each that is online.
 *
 * @param chargesWholeLimit whether a delivery that faults is charged its limit, and not what it
 *     used
 */
public record XsnapVersion(
    String name, XsEngine xs, Tariff tariff, Cadence cadence, boolean chargesWholeLimit)
    implements WorkerVersion {

  /** Stored transcripts were made by this one, so it can never change. */
  public static final XsnapVersion FIRST =
      new XsnapVersion(Program.XSNAP_1, XsEngine.installed(), Tariff.FIRST, Cadence.FIRST, true);

  /** It reads the heap snapshots of the first, so a vat can move to it at one. */
  public static final XsnapVersion SECOND =
      new XsnapVersion(Program.XSNAP_2, XsEngine.installed(), Tariff.FIRST, Cadence.SECOND, false);

  @Override
  public Engine engine(VatId vat, Program program, Heap heap, BundleSource bundles) {
    return new LiveslotsEngine(
        this, vat, heap, () -> bundles.fetch(requireNonNull(program.content())));
  }
}
