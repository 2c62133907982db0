package org.vatchain.modules.staking;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;

/**
 * The waits of one kind that are not yet settled. A block reads only those that end in it, and a
 * slash only those that began since the fault.
 *
 * @param byEnd by the time at which each ends, and its id
 * @param byValidator their subjects, by validator, height and id
 */
record Waits(StoreMap<Pending> byEnd, StoreMap<Bytes> byValidator) {
  static final Waits VALIDATORS = of("validators");
  static final Waits UNBONDINGS = of("unbondings");
  static final Waits REDELEGATIONS = of("redelegations");

  /** Of each kind. Any more that have ended are left to the following blocks. */
  static final int SETTLED_PER_BLOCK_MAX = 1000;

  private static final Item<Long> LAST_ID = Item.of(Candidates.STORE, "last_wait", Long.class);

  /** Its {@code subject} is the id of a position, or an operator. */
  public record Pending(Wait period, Address validator, Bytes subject) {
    private Bytes byValidator() {
      return validator
          .lengthPrefixed()
          .concat(StoreMap.id(period.height()))
          .concat(StoreMap.id(period.id()));
    }
  }

  private static Waits of(String name) {
    return new Waits(
        StoreMap.of(Candidates.STORE, "ending/" + name, Pending.class),
        StoreMap.of(Candidates.STORE, "since/" + name, Bytes.class));
  }

  Wait begin(State state, Address validator, Bytes subject, long height, long endMillis) {
    long id = LAST_ID.find(state).orElse(0L) + 1;
    LAST_ID.set(state, id);
    Pending pending = new Pending(new Wait(id, height, endMillis), validator, subject);
    byEnd.put(state, StoreMap.id(endMillis).concat(StoreMap.id(id)), pending);
    byValidator.put(state, pending.byValidator(), subject);
    return pending.period;
  }

  /** Removes those that are over. What one was for may have been cancelled meanwhile. */
  List<Pending> takeEnded(Context context) {
    State state = context.state();
    List<Pending> ended = new ArrayList<>();
    Bytes later = StoreMap.id(context.block().timeMillis() + 1);
    for (Bytes id : byEnd.idsBelow(state, later, SETTLED_PER_BLOCK_MAX)) {
      Pending pending = byEnd.get(state, id);
      byEnd.remove(state, id);
      byValidator.remove(state, pending.byValidator());
      ended.add(pending);
    }
    return ended;
  }

  /** The subjects that have begun to leave a validator at a height or later, in order. */
  SortedSet<Bytes> since(StateView state, Address validator, long height) {
    StoreMap<Bytes> own = byValidator.under(validator.lengthPrefixed());
    SortedSet<Bytes> subjects = new TreeSet<>();
    own.allIdsFrom(state, StoreMap.id(Math.max(0, height)))
        .forEach(id -> subjects.add(own.get(state, id)));
    return subjects;
  }
}
