package org.vatchain.xs.liveslots;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import org.vatchain.cdp.Bytes;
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
 * @param reloadsAfterFault whether a fault costs its delivery's whole limit and a reload, and not
 *     what it used and an undo
 */
public record XsnapVersion(
    String name, XsEngine xs, Tariff tariff, Cadence cadence, boolean reloadsAfterFault)
    implements WorkerVersion {

  /** Stored transcripts were made by this one, so it can never change. */
  public static final XsnapVersion FIRST =
      new XsnapVersion(Program.XSNAP_1, XsEngine.FIRST, Tariff.FIRST, Cadence.FIRST, true);

  /** It reads the heap snapshots of the first, so a vat can move to it at one. */
  public static final XsnapVersion SECOND =
      new XsnapVersion(Program.XSNAP_2, XsEngine.SECOND, Tariff.FIRST, Cadence.SECOND, false);

  @Override
  public Engine engine(VatId vat, Program program, Heap heap, BundleSource bundles) {
    return new LiveslotsEngine(
        this, vat, heap, bundleOf(program, bundles), /* expectsUndo= */ false);
  }

  @Override
  public Engine engineOfCopy(VatId vat, Program program, Heap heap, BundleSource bundles) {
    XsnapVersion yielding =
        new XsnapVersion(name, xs.atLowPriority(), tariff, cadence, reloadsAfterFault);
    return new LiveslotsEngine(
        yielding, vat, heap, bundleOf(program, bundles), /* expectsUndo= */ true);
  }

  private static Supplier<Bytes> bundleOf(Program program, BundleSource bundles) {
    return () -> bundles.fetch(requireNonNull(program.content()));
  }
}
