package org.vatchain.modules.distribution;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.math.BigInteger;
import java.util.List;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.modules.staking.Position;
import org.vatchain.modules.staking.Staking;
import org.vatchain.modules.staking.StakingHooks;
import org.vatchain.proto.base.Coin;

/** Keeps the books of the {@code distribution} account: rewards, and the community pool. */
public final class Distribution implements StakingHooks, CommunityPool {
  static final Address ACCOUNT = Address.ofModule(DistributionModule.NAME);

  /** By denomination, so that a block reads only those of its fees. */
  static final StoreMap<Dec> POOL = StoreMap.of(Rewards.STORE, "pool/", Dec.class);

  /** By delegator, for those that have named another. */
  static final StoreMap<Address> WITHDRAW_TO =
      StoreMap.of(Rewards.STORE, "withdraw/", Address.class);

  final Bank bank;

  public Distribution(Bank bank) {
    this.bank = bank;
  }

  static DecCoins pool(StateView state) {
    return new DecCoins(
        POOL.allIds(state).stream()
            .map(denom -> new DecCoins.Amount(denom.text(), POOL.get(state, denom)))
            .toList());
  }

  static void addToPool(State state, DecCoins coins) {
    coins.amounts().forEach(each -> changePool(state, each.denom(), each.value()));
  }

  static Address withdrawAddress(StateView state, Address delegator) {
    return WITHDRAW_TO.find(state, delegator.bytes()).orElse(delegator);
  }

  /** Credits coins that are in the account already. */
  static void reward(Context context, Candidate validator, DecCoins coins) {
    DecCoins cut = coins.map(each -> each.times(validator.terms().rate()));
    Earnings.of(context.state(), validator.operator())
        .plus(coins, cut)
        .store(context.state(), validator.operator());
    String name = validator.name();
    context.events().emit("commission", "amount", cut, "validator", name);
    context.events().emit("rewards", "amount", coins, "validator", name);
  }

  @Override
  public void fund(Context context, Address from, Coins coins) {
    bank.move(context, from, ACCOUNT, coins);
    addToPool(context.state(), DecCoins.of(coins));
  }

  @Override
  public void beforeChange(Context context, Candidate validator, Position.Held delegation) {
    if (delegation.shares().signum() == 0) {
      endPeriod(context.state(), validator).store(context.state(), validator.operator());
    } else {
      payReward(context, validator, delegation);
      Rewards.STARTS.remove(context.state(), delegation.id());
    }
  }

  @Override
  public void afterChange(Context context, Candidate validator, Position.Held delegation) {
    Rewards.Mark mark =
        Earnings.of(context.state(), validator.operator()).mark(context.block().height());
    Dec tokens = validator.pool().worthTruncated(delegation.shares());
    Rewards.STARTS.put(context.state(), delegation.id(), new Rewards.Start(mark, tokens));
  }

  @Override
  public void beforeSlash(Context context, Candidate validator, Dec fraction) {
    Earnings earnings = endPeriod(context.state(), validator);
    earnings.store(context.state(), validator.operator());
    Rewards.Mark mark = earnings.mark(context.block().height());
    Rewards.lossesOf(validator.operator())
        .put(context.state(), StoreMap.id(mark.period()), new Rewards.Loss(mark, fraction));
  }

  /** Its operator gets the commission, and the community pool what rounding has left. */
  @Override
  public void removed(Context context, Candidate validator) {
    State state = context.state();
    Earnings earnings = Earnings.of(state, validator.operator());
    Coins commission = payOut(context, validator.operator(), earnings.commission());
    addToPool(state, earnings.outstanding().minus(DecCoins.of(commission)));
    Earnings.BY_VALIDATOR.remove(state, validator.operator().bytes());
    StoreMap<Rewards.Loss> losses = Rewards.lossesOf(validator.operator());
    losses.allIds(state).forEach(period -> losses.remove(state, period));
  }

  /** Gives what was paid as the SDK reports it, which is 0 of the staked coin for nothing. */
  @CanIgnoreReturnValue
  List<Coin> payReward(Context context, Candidate validator, Position.Held delegation) {
    State state = context.state();
    Earnings earnings = endPeriod(state, validator);
    DecCoins earned =
        Rewards.until(earnings.mark(context.block().height()), state, validator, delegation)
            .atMost(earnings.outstanding());
    earnings.withoutReward(earned).store(state, validator.operator());
    Coins paid = payOut(context, delegation.delegator(), earned);
    addToPool(state, earned.minus(DecCoins.of(paid)));
    List<Coin> reported =
        paid.isEmpty()
            ? List.of(Coins.coin(Staking.denom(state), BigInteger.ZERO))
            : paid.toProto();
    context
        .events()
        .emit(
            "withdraw_rewards",
            "amount",
            Coins.written(reported),
            "validator",
            validator.name(),
            "delegator",
            delegation.delegator());
    return reported;
  }

  /** Pays the whole coins of what someone has earned. */
  Coins payOut(Context context, Address earner, DecCoins earned) {
    Coins coins = earned.truncated();
    bank.move(context, ACCOUNT, withdrawAddress(context.state(), earner), coins);
    return coins;
  }

  /** Gives the pool's new amount, which the caller must refuse if it is negative. */
  @CanIgnoreReturnValue
  static Dec changePool(State state, String denom, Dec change) {
    Bytes id = Bytes.of(denom);
    Dec next = POOL.find(state, id).orElse(Dec.ZERO).plus(change);
    if (next.signum() == 0) {
      POOL.remove(state, id);
    } else {
      POOL.put(state, id, next);
    }
    return next;
  }

  private static Earnings endPeriod(State state, Candidate validator) {
    Earnings earnings = Earnings.of(state, validator.operator());
    if (validator.pool().tokens().signum() == 0) {
      addToPool(state, earnings.current());
    }
    return earnings.nextPeriod(validator.pool().tokens());
  }
}
