package org.vatchain.modules.distribution;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.authority.Payees;
import org.vatchain.modules.authority.Validators;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.modules.staking.Candidates;
import org.vatchain.proto.abci.VoteInfo;

/** Empties the fee collector, which holds fees, vats' bills and new coins. */
record FeeSharing(Distribution distribution) {
  /** Each round of payments to payees costs a transfer for every validator. */
  private static final int BLOCKS_PER_PAYDAY = 10;

  /** By the power that each had in the last commit, whether or not it voted. */
  void amongStakers(Context context, List<VoteInfo> votes, Dec communityTax) {
    State state = context.state();
    Coins fees = distribution.bank.balances(state, Bank.FEE_COLLECTOR);
    distribution.bank.transfer(context, Bank.FEE_COLLECTOR, Distribution.ACCOUNT, fees);
    DecCoins shared =
        DecCoins.of(RewardDenoms.admit(state, fees))
            .map(each -> each.timesTruncated(Dec.ONE.minus(communityTax)));
    Dec totalPower = Dec.of(votes.stream().mapToLong(vote -> vote.getValidator().getPower()).sum());
    DecCoins left = DecCoins.of(fees);
    for (VoteInfo vote : votes) {
      // For two blocks after a hand-over, some votes may be those of the authority's validators.
      Optional<Candidate> validator = Candidates.findVoter(state, vote.getValidator().getAddress());
      if (validator.isPresent() && totalPower.signum() > 0) {
        Dec part = Dec.of(vote.getValidator().getPower()).dividedTruncated(totalPower);
        DecCoins reward = shared.map(each -> each.timesTruncated(part));
        Distribution.reward(context, validator.get(), reward);
        left = left.minus(reward);
      }
    }
    Distribution.addToPool(state, left);
  }

  /**
   * By power. The share of a validator with no payee goes to the community pool, so that the first
   * to name one gets no more than its own. Until then the fees stay where they are.
   */
  void amongPayees(Context context) {
    State state = context.state();
    if (context.block().height() % BLOCKS_PER_PAYDAY != 0 || !Payees.exist(state)) {
      return;
    }
    Bank bank = distribution.bank;
    DecCoins shared =
        DecCoins.of(RewardDenoms.admit(state, bank.balances(state, Bank.FEE_COLLECTOR)));
    SortedMap<Bytes, Validators.Validator> validators = Validators.all(state);
    BigInteger totalPower =
        BigInteger.valueOf(
            validators.values().stream().mapToLong(Validators.Validator::power).sum());
    validators.forEach(
        (key, validator) -> {
          BigInteger power = BigInteger.valueOf(validator.power());
          Coins share = shared.map(each -> each.times(power).dividedBy(totalPower)).truncated();
          Payees.find(state, key)
              .ifPresent(payee -> bank.move(context, Bank.FEE_COLLECTOR, payee.address(), share));
        });
    distribution.fund(context, Bank.FEE_COLLECTOR, bank.balances(state, Bank.FEE_COLLECTOR));
  }
}
