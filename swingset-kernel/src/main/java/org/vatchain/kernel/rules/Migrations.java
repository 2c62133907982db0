package org.vatchain.kernel.rules;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.state.JavaScriptVersions;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Program;

/**
 * Brings the state of earlier rules to today's. The kernel's own is migrated before a block's first
 * phase. A vat is migrated by a step ahead of its next delivery, so an idle one costs nothing.
 */
public final class Migrations {
  /** The version of these rules. */
  public static final long VERSION = 2;

  private Migrations() {}

  /** The state of a new chain goes the same way, from nothing. */
  static void migrateKernel(Core core) {
    KernelState state = core.state();
    if (state.version.get() < 2) {
      // The first version did not record which bundles vats had been given.
      state.bundles.allKeys().forEach(id -> state.lentBundles.put(id, true));
      new EscrowMigration(core).run();
      reportCode(core);
      // A vat on xsnap-1 could exhaust every node's memory, so that one only replays.
      state.javaScriptVersions.set(
          new JavaScriptVersions(Program.XSNAP_2, List.of(Program.XSNAP_2)));
    }
    state.version.set(VERSION);
  }

  /** The first version did not tell the host what its vats ran. */
  private static void reportCode(Core core) {
    for (VatState vat : core.state().allVats()) {
      if (vat.isAlive()) {
        core.ledger().report(Report.Runs.of(vat.id, vat.info.require().program()));
      }
    }
  }

  /** Marks a vat as migrated, and gives the step that it must take first, if there is one. */
  static @Nullable Delivery migrateVat(VatState vat) {
    long from = vat.version.get();
    vat.version.set(VERSION);
    return from < 2 && vat.info.require().program().workerVersion().equals(Program.XSNAP_1)
        ? new Delivery.Migrate(Program.XSNAP_2)
        : null;
  }
}
