package org.vatchain.app.swingset;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.primitives.Longs;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.bank.Bank;
import org.vatchain.app.coins.Coins;
import org.vatchain.app.crypto.Address;
import org.vatchain.app.sdk.Events;
import org.vatchain.app.sdk.MessageContext;
import org.vatchain.app.store.State;
import org.vatchain.app.store.StoreName;
import org.vatchain.app.store.Table;
import org.vatchain.app.text.Json;
import org.vatchain.app.text.Text;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.codec.Tag;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Report;
import org.vatchain.worker.protocol.VatId;

/** What became of each action that a message queued. A settled one is kept for a while. */
public final class Outcomes {
  /** The state of an action. */
  public record Outcome(long queuedHeight, Duty duty, @Nullable Settlement settlement) {}

  /** How an action ended: with a JSON value, or with the text of an error. */
  public record Settlement(long height, boolean fulfilled, String result) {}

  /** What the host must do when an action settles. */
  public sealed interface Duty {
    /** Nothing. */
    @Tag(0)
    record None() implements Duty {}

    /** Pass the coins in escrow to the vat, or back to the sender. */
    @Tag(1)
    record ReleaseFunds(Address sender, String vat, String coins) implements Duty {}

    /** End the reservation of a name. */
    @Tag(2)
    record SettleName(String name, @Nullable Address deployer) implements Duty {}
  }

  /** By {@link #actionId}. */
  public static final Table<Outcome> BY_ACTION =
      Table.of(StoreName.SWINGSET, "outcome/", Outcome.class);

  /** By the height of settlement, and then the action. */
  private static final Table<Boolean> BY_AGE =
      Table.of(StoreName.SWINGSET, "settled/", Boolean.class);

  private static final int EXPIRED_PER_BLOCK_MAX = 20_000;
  private static final int EXPIRY_BATCH = 100;

  private Outcomes() {}

  public static String actionId(Hash tx, int messageIndex) {
    return Text.hex(tx) + "/" + messageIndex;
  }

  /** Queues an action whose id is the context's. */
  static void queue(MessageContext context, Action action, Duty duty) {
    Outcome pending = new Outcome(context.block().height(), duty, null);
    BY_ACTION.put(context.state(), Bytes.of(context.actionId()), pending);
    context.actions().accept(action);
  }

  static void settle(State state, Events events, long height, Report.Settled report) {
    Bytes id = Bytes.of(report.id());
    Outcome pending = BY_ACTION.get(state, id);
    checkState(pending.settlement() == null, "action %s settled twice", report.id());
    if (pending.duty() instanceof Duty.ReleaseFunds funds) {
      Address to = report.fulfilled() ? VatName.addressOf(funds.vat()) : funds.sender();
      Bank.move(state, events, Bank.ESCROW, to, Coins.parse(funds.coins()));
    } else if (pending.duty() instanceof Duty.SettleName name) {
      VatId started = report.fulfilled() ? startedVat(report.result()) : null;
      VatName.settle(state, name.name(), name.deployer(), started);
    }
    Settlement settlement = new Settlement(height, report.fulfilled(), report.result());
    BY_ACTION.put(state, id, new Outcome(pending.queuedHeight(), new Duty.None(), settlement));
    BY_AGE.put(state, Table.id(height).concat(id), true);
  }

  /** Forgets the outcomes that settled below a height. */
  static void expire(State state, long belowHeight) {
    Bytes next = Bytes.EMPTY;
    for (int expired = 0; expired < EXPIRED_PER_BLOCK_MAX; expired += EXPIRY_BATCH) {
      List<Bytes> oldest = BY_AGE.ids(state, next, false, EXPIRY_BATCH);
      for (Bytes entry : oldest) {
        if (Longs.fromByteArray(entry.array()) >= belowHeight) {
          return;
        }
        BY_AGE.remove(state, entry);
        BY_ACTION.remove(state, entry.skip(Long.BYTES));
        next = entry;
      }
      if (oldest.size() < EXPIRY_BATCH) {
        return;
      }
    }
  }

  private static VatId startedVat(String result) {
    return VatId.parse(Json.parse("a deployment's result", result).path("vat").asText())
        .orElseThrow();
  }
}
