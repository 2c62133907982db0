package org.vatchain.worker.vat;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.store.KeyValues;
import org.vatchain.cdp.text.Text;
import org.vatchain.worker.engine.VatFault;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Delivery.Create;
import org.vatchain.worker.protocol.Delivery.Upgrade;
import org.vatchain.worker.protocol.Hold;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Message;
import org.vatchain.worker.protocol.Outcome;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.VatInput;

/**
 * Rebuilds a vat from nothing with new code, by feeding it the vat's history. All of it happens in
 * one open step, so a difference or a dry run is taken back like any fault.
 */
final class ReplayUpgrade {
  /** One step must hold the rebuilt state in memory. */
  private static final long STORE_BYTES_MAX = 64 << 20;

  private static final int KEYS_MAX = 500_000;

  private final RunningVat vat;
  private final KeyValues store;
  private final History history;
  private final Program program;
  private final Crank crank;

  ReplayUpgrade(RunningVat vat, KeyValues store, History history, Program program, Crank crank) {
    this.vat = vat;
    this.store = store;
    this.history = history;
    this.program = program;
    this.crank = crank;
  }

  void run() {
    if (!vat.incarnation().keepsHistory()) {
      throw new VatFault(
          "the vat keeps no history: it was told not to, or has passed "
              + History.BYTES_MAX
              + " bytes of it");
    }
    List<Bytes> keys = store.keysUnder(Bytes.EMPTY, KEYS_MAX + 1);
    if (history.bytes() > History.BYTES_MAX || keys.size() > KEYS_MAX || exceedsStoreLimit(keys)) {
      throw new VatFault(
          "a replay takes at most "
              + History.BYTES_MAX
              + " bytes of history, "
              + KEYS_MAX
              + " keys and "
              + STORE_BYTES_MAX
              + " bytes of values");
    }
    List<CList.Entry> formerEntries = crank.clist().entries();
    keys.forEach(key -> store.set(key, null));
    vat.forget();
    history.entries().forEachRemaining(this::replay);
    reconcile(formerEntries);
  }

  private boolean exceedsStoreLimit(List<Bytes> keys) {
    long bytes = 0;
    for (Iterator<Bytes> each = keys.iterator(); each.hasNext() && bytes <= STORE_BYTES_MAX; ) {
      bytes += requireNonNull(store.get(each.next())).size();
    }
    return bytes > STORE_BYTES_MAX;
  }

  private void replay(History.Entry entry) {
    VatInput input = entry.input();
    Delivery delivery = withNewCode(input.delivery());
    if (entry.acts() == null
        || delivery instanceof Delivery.Replay
        || delivery instanceof Delivery.Migrate) {
      return;
    }
    Crank replayed =
        vat.crank(entry.step(), new VatInput(input.timeMillis(), input.computronsMax(), delivery));
    try {
      if (delivery instanceof Upgrade) {
        vat.dispatcher(replayed).reap();
      }
      vat.run(delivery, replayed);
    } catch (VatFault fault) {
      throw differs(entry, replayed, "failed: " + fault.reason());
    } finally {
      crank.charge(replayed.meter().computrons());
    }
    if (!(replayed.outcome() instanceof Outcome.Done)) {
      throw differs(entry, replayed, "exited");
    }
    if (!History.digest(replayed.effects()).equals(entry.acts())) {
      throw differs(entry, replayed, "sent or resolved something else");
    }
    // Faults the whole replay once it has spent what the step may.
    crank.meter().chargeRead(0);
    vat.discardTranscript();
  }

  private Delivery withNewCode(Delivery delivery) {
    if (delivery instanceof Create create) {
      return new Create(program, create.parameters(), true);
    } else if (delivery instanceof Upgrade upgrade) {
      return new Upgrade(program, upgrade.parameters(), upgrade.upgradeMessage());
    }
    return delivery;
  }

  /**
   * The two versions may have let go of different things. The kernel learns of whatever the new one
   * holds less firmly; it cannot take back what the old one released.
   */
  private void reconcile(List<CList.Entry> formerEntries) {
    // Its own changes of holds are not reported, so its step number is never seen.
    Crank tidying =
        vat.crank(0, new VatInput(crank.timeMillis(), crank.computronsMax(), new Delivery.Reap()));
    try {
      reconcile(formerEntries, tidying);
    } finally {
      crank.charge(tidying.meter().computrons());
    }
  }

  private void reconcile(List<CList.Entry> formerEntries, Crank tidying) {
    vat.dispatcher(tidying).reap();
    Map<Kref, Hold> former = new LinkedHashMap<>();
    formerEntries.forEach(entry -> former.put(entry.kref(), entry.hold()));
    List<Kref.ObjectRef> retiredAlready = new ArrayList<>();
    for (CList.Entry entry : tidying.clist().entries()) {
      Hold before = Objects.requireNonNullElse(former.remove(entry.kref()), Hold.NONE);
      Hold now = entry.hold();
      if (now == Hold.EXPORT_DROPPED && before == Hold.NONE) {
        retiredAlready.add((Kref.ObjectRef) entry.kref());
      } else if (now == Hold.IMPORT_DROPPED && before == Hold.IMPORTED) {
        crank.clist().changes().changed(entry.kref(), before, now);
      } else if (now != before && !(entry.kref() instanceof Kref.Service)) {
        throw new VatFault(
            "the new code still holds " + entry.kref() + ", which the old code let go");
      }
    }
    former.forEach((kref, before) -> crank.clist().changes().changed(kref, before, Hold.NONE));
    // With no later step than this stamp, none of them is skipped.
    vat.dispatcher(tidying)
        .release(new Delivery.Release(Long.MAX_VALUE, List.of(), retiredAlready, List.of()));
  }

  /** Of all that the replay logged, the author is shown this delivery's part. */
  private VatFault differs(History.Entry entry, Crank replayed, String how) {
    replayed.console().forEach(line -> crank.logFreely(line.level(), line.text()));
    Delivery delivery = entry.input().delivery();
    Message message = delivery.message();
    String other = delivery.program() == null ? "not a message" : "a start";
    String what =
        message == null
            ? other
            : "the message " + Text.shorten(message.methargs().body().substring(1), 200);
    return new VatFault("at delivery " + entry.step() + " (" + what + ") the new code " + how);
  }
}
