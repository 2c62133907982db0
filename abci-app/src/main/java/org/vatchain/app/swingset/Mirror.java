package org.vatchain.app.swingset;

import java.util.Optional;
import org.vatchain.app.store.Item;
import org.vatchain.app.store.StateView;
import org.vatchain.app.store.StoreName;
import org.vatchain.app.store.Table;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.kernel.api.Report;
import org.vatchain.worker.protocol.VatId;

/**
 * What the kernel last reported. The kernel runs ahead, so transactions and queries read this, and
 * it is what puts the kernel's hash and each vat's under the app hash.
 */
public final class Mirror {
  /** The kernel after the last step that the host collected. */
  public record KernelState(long step, Hash hash, long backlog) {}

  public static final Item<KernelState> KERNEL =
      Item.of(StoreName.SWINGSET, "kernel", KernelState.class);

  /** Actions that wait for the kernel to admit them, with those queued since it last said. */
  public static final Item<Long> INBOUND_LENGTH =
      Item.of(StoreName.SWINGSET, "inbound", Long.class);

  /** Every living vat, by {@link #id}. */
  public static final Table<Report.VatChanged> VATS =
      Table.of(StoreName.SWINGSET, "vat/", Report.VatChanged.class);

  /** The height at which each bundle was installed, by its id. */
  public static final Table<Long> BUNDLES = Table.of(StoreName.SWINGSET, "bundle/", Long.class);

  /** The names of the vats that transactions may call. */
  static final Table<Boolean> PUBLISHED = Table.of(StoreName.SWINGSET, "published/", Boolean.class);

  private Mirror() {}

  public static Bytes id(VatId vat) {
    return Table.id(vat.number());
  }

  /** A living vat, by its id or the name that the host started it under. */
  public static Optional<Report.VatChanged> findVat(StateView state, String nameOrId) {
    return VatId.parse(nameOrId)
        .or(() -> VatName.find(state, nameOrId).map(VatName::vat))
        .flatMap(vat -> VATS.find(state, id(vat)));
  }

  public static boolean isPublished(StateView state, String name) {
    return PUBLISHED.find(state, Bytes.of(name)).isPresent();
  }
}
