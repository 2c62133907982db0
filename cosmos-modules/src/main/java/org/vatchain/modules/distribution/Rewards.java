package org.vatchain.modules.distribution;

import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.modules.staking.Position;
import org.vatchain.proto.distribution.ValidatorSlashEvent;

/** Works out what a delegation has earned since it last changed or was paid. */
public final class Rewards {
  static final StoreKey STORE = new StoreKey("distribution", 26);

  /** The end of one of a validator's periods, and what one token had earned by then. */
  public record Mark(long period, long height, DecCoins perToken) {}

  /** From when a delegation earns, and with how many tokens. */
  public record Start(Mark mark, Dec tokens) {}

  /** When a slash took a fraction of every delegator's tokens. */
  public record Loss(Mark mark, Dec fraction) {
    ValidatorSlashEvent toProto() {
      return ValidatorSlashEvent.newBuilder()
          .setValidatorPeriod(mark.period)
          .setFraction(fraction.toWire())
          .build();
    }
  }

  /** By the delegation's id. */
  static final StoreMap<Start> STARTS = StoreMap.of(STORE, "start/", Start.class);

  private static final StoreMap<Loss> LOSSES = StoreMap.of(STORE, "loss/", Loss.class);

  private Rewards() {}

  /** By period. */
  static StoreMap<Loss> lossesOf(Address operator) {
    return LOSSES.under(operator.lengthPrefixed());
  }

  /** As if the validator's period ended now. */
  static DecCoins pending(StateView state, Candidate validator, Position.Held delegation) {
    Earnings closed =
        Earnings.of(state, validator.operator()).nextPeriod(validator.pool().tokens());
    return until(
        closed.mark(ChainState.LAST_BLOCK.get(state).height()), state, validator, delegation);
  }

  /** Every step truncates, so that the delegators together never claim more than was earned. */
  static DecCoins until(Mark end, StateView state, Candidate validator, Position.Held delegation) {
    Start start = STARTS.get(state, delegation.id());
    if (start.mark.height == end.height) {
      return DecCoins.NONE;
    }
    Mark from = start.mark;
    Dec tokens = start.tokens;
    DecCoins earned = DecCoins.NONE;
    StoreMap<Loss> losses = lossesOf(validator.operator());
    for (Bytes period : losses.allIdsFrom(state, StoreMap.id(from.period + 1))) {
      Loss loss = losses.get(state, period);
      earned = earned.plus(between(from, loss.mark, tokens));
      tokens = tokens.timesTruncated(Dec.ONE.minus(loss.fraction));
      from = loss.mark;
    }
    // Rounding can leave the product of the fractions a hair above what the shares are worth.
    return earned.plus(between(from, end, tokens.min(validator.pool().worth(delegation.shares()))));
  }

  private static DecCoins between(Mark from, Mark to, Dec tokens) {
    return to.perToken.minus(from.perToken).map(each -> each.timesTruncated(tokens));
  }
}
