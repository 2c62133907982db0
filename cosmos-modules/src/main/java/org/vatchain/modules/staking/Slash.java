package org.vatchain.modules.staking;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.tx.Context;

/**
 * One slash. Stake that has left the validator since the fault pays its part first, and the
 * validator's pool pays the rest.
 *
 * @param faultHeight the block whose stake gave the validator its power at the fault
 */
record Slash(Bonds bonds, Context context, long faultHeight, Dec fraction) {
  /** Gives what the validator's own pool lost. */
  BigInteger apply(Candidate validator, long powerAtFault) {
    State state = context.state();
    BigInteger due = partOf(SharePool.tokensOf(powerAtFault));
    for (Bytes id : Waits.UNBONDINGS.since(state, validator.operator(), faultHeight)) {
      Optional<Position.Leaving> leaving = Positions.UNBONDINGS.byId().find(state, id);
      due = due.subtract(leaving.map(this::slashUnbonding).orElse(BigInteger.ZERO));
    }
    for (Bytes id : Waits.REDELEGATIONS.since(state, validator.operator(), faultHeight)) {
      Optional<Position.Moved> moved = Positions.REDELEGATIONS.byId().find(state, id);
      due = due.subtract(moved.map(this::slashRedelegation).orElse(BigInteger.ZERO));
    }
    SharePool pool = validator.pool();
    BigInteger burned = due.min(pool.tokens()).max(BigInteger.ZERO);
    if (burned.signum() > 0) {
      Dec lost = Dec.of(burned).dividedRoundingUp(Dec.of(pool.tokens()));
      bonds.hooks().forEach(hook -> hook.beforeSlash(context, validator, lost));
      Candidates.update(state, validator, validator.with(pool.minus(burned, Dec.ZERO)));
      bonds.burn(context, validator.vault(), burned);
    }
    return burned;
  }

  /** Gives what it owed, even if earlier slashes have left it less. */
  private BigInteger slashUnbonding(Position.Leaving leaving) {
    BigInteger owed = BigInteger.ZERO;
    BigInteger burned = BigInteger.ZERO;
    List<Position.Leaving.Entry> entries = new ArrayList<>();
    for (Position.Leaving.Entry entry : leaving.entries()) {
      BigInteger part = answers(entry.period()) ? partOf(entry.initial()) : BigInteger.ZERO;
      BigInteger taken = part.min(entry.balance());
      entries.add(without(entry, taken));
      owed = owed.add(part);
      burned = burned.add(taken);
    }
    Positions.UNBONDINGS.update(context.state(), leaving, leaving.with(entries));
    bonds.burn(context, Vault.NOT_BONDED, burned);
    return owed;
  }

  /** The same for stake that has moved on, and may since have begun to unbond there. */
  private BigInteger slashRedelegation(Position.Moved moved) {
    State state = context.state();
    BigInteger owed = BigInteger.ZERO;
    Map<Vault, BigInteger> burned = new EnumMap<>(Vault.class);
    for (Position.Moved.Hop entry : moved.entries()) {
      if (!answers(entry.period())) {
        continue;
      }
      BigInteger part = partOf(entry.initial());
      owed = owed.add(part);
      BigInteger taken =
          Positions.UNBONDINGS
              .find(state, moved.delegator(), moved.destination())
              .map(leaving -> take(leaving, part))
              .orElse(BigInteger.ZERO);
      burned.merge(Vault.NOT_BONDED, taken, BigInteger::add);

      Dec shares = fraction.times(entry.shares());
      Optional<Position.Held> held =
          Positions.DELEGATIONS.find(state, moved.delegator(), moved.destination());
      if (shares.signum() > 0 && !taken.equals(part) && held.isPresent()) {
        Candidate destination = Candidates.get(state, moved.destination());
        BigInteger tokens =
            bonds.unbond(context, held.get(), destination, shares.min(held.get().shares()));
        burned.merge(destination.vault(), tokens, BigInteger::add);
      }
    }
    burned.forEach((vault, tokens) -> bonds.burn(context, vault, tokens));
    return owed;
  }

  /** Takes up to an amount from the entries that answer for the fault, and says how much. */
  private BigInteger take(Position.Leaving leaving, BigInteger amount) {
    BigInteger left = amount;
    List<Position.Leaving.Entry> entries = new ArrayList<>();
    for (Position.Leaving.Entry entry : leaving.entries()) {
      BigInteger taken = answers(entry.period()) ? left.min(entry.balance()) : BigInteger.ZERO;
      entries.add(without(entry, taken));
      left = left.subtract(taken);
    }
    Positions.UNBONDINGS.update(context.state(), leaving, leaving.with(entries));
    return amount.subtract(left);
  }

  private boolean answers(Wait period) {
    return period.answersFor(faultHeight, context.block());
  }

  private BigInteger partOf(BigInteger tokens) {
    return fraction.times(tokens).truncated();
  }

  private static Position.Leaving.Entry without(Position.Leaving.Entry entry, BigInteger tokens) {
    return new Position.Leaving.Entry(
        entry.period(), entry.initial(), entry.balance().subtract(tokens));
  }
}
