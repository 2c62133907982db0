package org.vatchain.app.swingset;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.ibc.WaitingPackets;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.codec.Tag;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Report;
import org.vatchain.modules.bank.Bank;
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

    /** Give the coins back to the sender, unless the vat takes the call first. */
    @Tag(1)
    record Escrowed(Address sender, String vat, String coins) implements Duty {}

    /** End the reservation of a name. */
    @Tag(2)
    record SettleName(String name, @Nullable Address deployer) implements Duty {}

    /** Nothing, since the vat has taken the call and these coins. */
    @Tag(3)
    record Kept(String coins) implements Duty {}

    /** Pay the coins on if the action is fulfilled, and otherwise give them back. */
    @Tag(4)
    record Price(Address payer, Address payee, String coins) implements Duty {}
  }

  static final String ESCROW_NAME = "call_escrow";

  /** Holds the funds of calls until their first delivery, and prices until their outcome. */
  public static final Address ESCROW = Address.ofModule(ESCROW_NAME);

  /** By the id of the message's context. */
  public static final StoreMap<Outcome> BY_ACTION =
      StoreMap.of(Mirror.STORE, "outcome/", Outcome.class);

  /**
   * Actions that settled in one block. A key for each would double what a call adds to the tree.
   */
  record Batch(List<String> actionIds) {}

  /** By the height of settlement, and then a number. */
  private static final StoreMap<Batch> BY_AGE = StoreMap.of(Mirror.STORE, "aging/", Batch.class);

  /** What release 0.1.0 left, by the height and then the action. It empties as they expire. */
  private static final StoreMap<Boolean> SINGLY_BY_AGE =
      StoreMap.of(Mirror.STORE, "settled/", Boolean.class);

  private static final int EXPIRED_PER_BLOCK_MAX = 20_000;
  private static final int BATCH_ACTIONS_MAX = 200;

  private Outcomes() {}

  /** Queues an action whose id is the context's. {@code vat} is empty if it is for none. */
  public static void queue(MessageContext context, String vat, Action action, Duty duty) {
    queue(context, context.signer().toString(), vat, action, duty);
  }

  static void queue(Context context, String sender, String vat, Action action, Duty duty) {
    Outcome pending = new Outcome(context.block().height(), duty, null);
    BY_ACTION.put(context.state(), Bytes.of(context.id()), pending);
    context.post(action);
    String method = action instanceof Action.Call call ? call.method() : "";
    context.post(new OutcomeEvents.Subject(context.id(), sender, vat, method));
  }

  /** Gives a vat the coins of a call that it has taken, if there were any. */
  static void accept(Context context, Bank bank, String actionId) {
    Bytes id = Bytes.of(actionId);
    Outcome pending = BY_ACTION.get(context.state(), id);
    if (pending.duty() instanceof Duty.Escrowed funds) {
      bank.move(context, ESCROW, VatName.addressOf(funds.vat()), Coins.parse(funds.coins()));
      new WaitingPackets(bank).taken(context, actionId, funds.sender());
      BY_ACTION.put(
          context.state(),
          id,
          new Outcome(pending.queuedHeight(), new Duty.Kept(funds.coins()), null));
    }
  }

  static void settle(Context context, Bank bank, Report.Settled report, OutcomeEvents events) {
    State state = context.state();
    long height = context.block().height();
    Bytes id = Bytes.of(report.id());
    Outcome pending = BY_ACTION.get(state, id);
    checkState(pending.settlement() == null, "action %s settled twice", report.id());
    if (pending.duty() instanceof Duty.Escrowed funds) {
      checkState(!report.fulfilled(), "the call %s was fulfilled, but never taken", report.id());
      bank.move(context, ESCROW, funds.sender(), Coins.parse(funds.coins()));
      new WaitingPackets(bank).rejected(context, report.id(), funds.sender(), report.result());
    } else if (pending.duty() instanceof Duty.Price price) {
      Address to = report.fulfilled() ? price.payee() : price.payer();
      bank.move(context, ESCROW, to, Coins.parse(price.coins()));
    } else if (pending.duty() instanceof Duty.SettleName name) {
      VatId started = report.fulfilled() ? startedVat(report.result()) : null;
      VatName.settle(state, name.name(), name.deployer(), started);
    }
    Settlement settlement = new Settlement(height, report.fulfilled(), report.result());
    BY_ACTION.put(state, id, new Outcome(pending.queuedHeight(), pending.duty(), settlement));

    events.announce(report, pending.duty());
  }

  /** Notes which outcomes a block has settled, so that they can expire. */
  static void age(Context context, List<Report> reports) {
    List<String> ids =
        Streams.stream(Iterables.filter(reports, Report.Settled.class))
            .map(Report.Settled::id)
            .toList();
    Bytes height = StoreMap.id(context.block().height());
    long number = 0;
    for (List<String> batch : Lists.partition(ids, BATCH_ACTIONS_MAX)) {
      BY_AGE.put(context.state(), height.concat(StoreMap.id(number++)), new Batch(batch));
    }
  }

  /** Forgets the outcomes that settled below a height. */
  static void expire(State state, long belowHeight) {
    for (Bytes entry :
        oldest(state, BY_AGE, belowHeight, EXPIRED_PER_BLOCK_MAX / BATCH_ACTIONS_MAX)) {
      BY_AGE.get(state, entry).actionIds().forEach(id -> BY_ACTION.remove(state, Bytes.of(id)));
      BY_AGE.remove(state, entry);
    }
    for (Bytes entry : oldest(state, SINGLY_BY_AGE, belowHeight, EXPIRED_PER_BLOCK_MAX)) {
      BY_ACTION.remove(state, entry.skip(Long.BYTES));
      SINGLY_BY_AGE.remove(state, entry);
    }
  }

  private static List<Bytes> oldest(State state, StoreMap<?> byAge, long belowHeight, int limit) {
    return belowHeight <= 0 ? List.of() : byAge.idsBelow(state, StoreMap.id(belowHeight), limit);
  }

  private static VatId startedVat(String result) {
    return VatId.parse(Json.parse("a deployment's result", result).path("vat").asText())
        .orElseThrow();
  }
}
