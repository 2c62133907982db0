package org.vatchain.app.swingset;

import java.util.Optional;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.Report;
import org.vatchain.worker.protocol.VatId;

/**
 * What the kernel last reported. The kernel runs ahead, so transactions and queries read this, and
 * it is what puts the kernel's hash and each vat's under the app hash.
 */
public final class Mirror {
  public static final StoreKey STORE = new StoreKey("swingset", 4);

  /** The kernel after the last step that the host collected. */
  public record KernelState(long step, Hash hash, long backlog) {}

  public static final Item<KernelState> KERNEL = Item.of(STORE, "kernel", KernelState.class);

  /** Actions that wait for the kernel to admit them, with those queued since it last said. */
  public static final Item<Long> INBOUND_LENGTH = Item.of(STORE, "inbound", Long.class);

  /** Every living vat, by {@link #id}. */
  public static final StoreMap<Report.VatChanged> VATS =
      StoreMap.of(STORE, "vat/", Report.VatChanged.class);

  /** The height at which each bundle was installed, by its id. */
  public static final StoreMap<Long> BUNDLES = StoreMap.of(STORE, "bundle/", Long.class);

  /** What each living vat runs, by {@link #id}. */
  public static final StoreMap<Code> CODE = StoreMap.of(STORE, "code/", Code.class);

  /** The names of the vats that transactions may call. */
  private static final StoreMap<Boolean> PUBLISHED =
      StoreMap.of(STORE, "published/", Boolean.class);

  /** By {@link #id}, for a vat that has any. */
  private static final StoreMap<Long> CALLS_WAITING = StoreMap.of(STORE, "calls/", Long.class);

  private Mirror() {}

  /** Takes in what a kernel step reported of vats and bundles. */
  static void follow(Context context, Report report) {
    State state = context.state();
    if (report instanceof Report.VatChanged vat) {
      VATS.put(state, id(vat.id()), vat);
      CALLS_WAITING.remove(state, id(vat.id()));
    } else if (report instanceof Report.CallsWaiting calls) {
      CALLS_WAITING.put(state, id(calls.id()), calls.count());
    } else if (report instanceof Report.Runs vat) {
      CODE.put(state, id(vat.id()), vat.code());
    } else if (report instanceof Report.VatEnded vat) {
      CODE.remove(state, id(vat.id()));
      CALLS_WAITING.remove(state, id(vat.id()));
      VATS.remove(state, id(vat.id()));
      context
          .events()
          .emit(
              "vat_ended",
              "id",
              vat.id(),
              "vat",
              Text.shorten(vat.name(), 100),
              "reason",
              Text.shorten(vat.reason(), 1000));
    } else if (report instanceof Report.BundleInstalled bundle) {
      Bytes id = Bytes.of(bundle.bundleId());
      BUNDLES.put(state, id, BUNDLES.find(state, id).orElse(context.block().height()));
    } else if (report instanceof Report.BundleUninstalled bundle) {
      BUNDLES.remove(state, Bytes.of(bundle.bundleId()));
    } else if (report instanceof Report.Published vat && vat.published()) {
      PUBLISHED.put(state, Bytes.of(vat.vat()), true);
    } else if (report instanceof Report.Published vat) {
      PUBLISHED.remove(state, Bytes.of(vat.vat()));
    }
  }

  public static Bytes id(VatId vat) {
    return StoreMap.id(vat.number());
  }

  /** A living vat, by its id or the name that the host started it under. */
  public static Optional<Report.VatChanged> findVat(StateView state, String nameOrId) {
    return VatName.vatOf(state, nameOrId).flatMap(vat -> VATS.find(state, id(vat)));
  }

  /** How many transactions' calls wait for a vat. */
  static long callsWaiting(StateView state, VatId vat) {
    return CALLS_WAITING.find(state, id(vat)).orElse(0L);
  }

  public static boolean isPublished(StateView state, String name) {
    return PUBLISHED.find(state, Bytes.of(name)).isPresent();
  }
}
