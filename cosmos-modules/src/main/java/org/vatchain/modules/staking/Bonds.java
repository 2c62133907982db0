package org.vatchain.modules.staking;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.math.BigInteger;
import java.util.List;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.bank.Bank;

/** Turns tokens into shares and back, and moves the coins behind them. */
record Bonds(Bank bank, List<StakingHooks> hooks) {
  /** Takes the coins from the delegator's account. Gives the new shares. */
  @CanIgnoreReturnValue
  Dec bondCoins(Context context, Address delegator, Candidate validator, BigInteger tokens) {
    Coins coins = StakingParams.coins(context.state(), tokens);
    return bond(
        context,
        delegator,
        validator,
        tokens,
        () -> bank.moveStake(context, delegator, validator.vault().address(), coins));
  }

  /** The same for tokens that are in a vault already. */
  @CanIgnoreReturnValue
  Dec rebond(
      Context context, Address delegator, Candidate validator, BigInteger tokens, Vault from) {
    return bond(
        context,
        delegator,
        validator,
        tokens,
        () -> move(context, from, validator.vault(), tokens));
  }

  /** Gives the tokens that the shares were worth. They stay in the validator's vault. */
  BigInteger unbond(Context context, Position.Held before, Candidate validator, Dec shares) {
    State state = context.state();
    hooks.forEach(hook -> hook.beforeChange(context, validator, before));
    Position.Held after =
        new Position.Held(before.delegator(), before.validator(), before.shares().minus(shares));
    Positions.DELEGATIONS.update(state, before, after);
    if (after.shares().signum() > 0) {
      hooks.forEach(hook -> hook.afterChange(context, validator, after));
    }
    SharePool pool = validator.pool();
    boolean deserted =
        after.delegator().equals(validator.operator())
            && pool.worth(after.shares()).isBelow(Dec.of(validator.terms().minSelfDelegation()));
    BigInteger tokens = pool.payoutFor(shares);
    Candidate next =
        validator.with(pool.minus(tokens, shares)).withJailed(validator.jailed() || deserted);
    removeIfAbandoned(context, Candidates.update(state, validator, next));
    return tokens;
  }

  void removeIfAbandoned(Context context, Candidate validator) {
    if (validator.isUnbonded() && validator.pool().shares().signum() == 0) {
      Candidates.remove(context.state(), validator);
      hooks.forEach(hook -> hook.removed(context, validator));
    }
  }

  void move(Context context, Vault from, Vault to, BigInteger tokens) {
    if (from != to) {
      bank.transfer(
          context, from.address(), to.address(), StakingParams.coins(context.state(), tokens));
    }
  }

  void burn(Context context, Vault vault, BigInteger tokens) {
    if (tokens.signum() > 0) {
      bank.burn(context, vault.accountName, StakingParams.coins(context.state(), tokens));
    }
  }

  private Dec bond(
      Context context,
      Address delegator,
      Candidate validator,
      BigInteger tokens,
      Runnable payment) {
    State state = context.state();
    SharePool pool = validator.pool();
    StakingError.WORTHLESS_SHARES.refuseIf(pool.isWipedOut());
    Position.Held before =
        Positions.DELEGATIONS.orEmpty(
            state, new Position.Held(delegator, validator.operator(), Dec.ZERO));
    hooks.forEach(hook -> hook.beforeChange(context, validator, before));
    payment.run();
    Dec shares = pool.sharesFor(tokens);
    SharePool grown = pool.plus(tokens, shares);
    ErrorCode.INVALID_REQUEST.refuseIf(shares.signum() == 0, "the amount buys no share");
    ErrorCode.INVALID_REQUEST.refuseIf(
        grown.tokens().compareTo(SharePool.TOKENS_MAX) > 0, "a validator has at most 10^21 tokens");
    StakingError.WORTHLESS_SHARES.refuseIf(
        grown.shares().truncated().bitLength() > Coins.AMOUNT_BITS_MAX);
    Candidate next = Candidates.update(state, validator, validator.with(grown));
    Position.Held after =
        new Position.Held(delegator, validator.operator(), before.shares().plus(shares));
    Positions.DELEGATIONS.update(state, before, after);
    hooks.forEach(hook -> hook.afterChange(context, next, after));
    return shares;
  }
}
