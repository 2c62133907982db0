package org.vatchain.modules.gov;

import com.google.common.collect.Maps;
import java.math.BigInteger;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.modules.staking.Electorate;
import org.vatchain.proto.gov.Params;
import org.vatchain.proto.gov.TallyResult;
import org.vatchain.proto.gov.Vote;
import org.vatchain.proto.gov.VoteOption;
import org.vatchain.proto.gov.WeightedVoteOption;

/**
 * The stake behind each option of one proposal. A validator votes for those of its delegators who
 * have not. Each rounding is the SDK's.
 */
final class VoteCount {
  /** What comes of a proposal and its deposits. */
  enum Verdict {
    PASSED,
    REJECTED,
    REJECTED_AND_BURNT
  }

  private final Map<VoteOption, Dec> byOption = new EnumMap<>(VoteOption.class);
  private Dec cast = Dec.ZERO;
  private long reads;

  /** No votes. */
  VoteCount() {}

  static VoteCount of(StateView state, Electorate electorate, long proposal) {
    VoteCount count = new VoteCount();
    Map<Address, Electorate.Bonded> validators =
        Maps.uniqueIndex(electorate.bondedValidators(state), Electorate.Bonded::operator);
    Map<Address, Dec> votedShares = new LinkedHashMap<>();
    StoreMap<Vote> votes = Ballots.on(proposal);
    for (Bytes voter : votes.allIds(state)) {
      Vote vote = votes.get(state, voter);
      for (Electorate.Stake stake :
          count.readStakes(state, electorate, Address.atStartOf(voter), validators.keySet())) {
        Electorate.Bonded validator = validators.get(stake.validator());
        if (validator != null) {
          votedShares.merge(stake.validator(), stake.shares(), Dec::plus);
          count.add(vote, validator, stake.shares());
        }
      }
    }
    validators.forEach(
        (operator, validator) -> {
          Dec rest = validator.shares().minus(votedShares.getOrDefault(operator, Dec.ZERO));
          votes
              .find(state, operator.lengthPrefixed())
              .ifPresent(vote -> count.add(vote, validator, rest));
        });
    return count;
  }

  Verdict verdict(Params params, BigInteger totalBonded, boolean expedited) {
    Dec decided = cast.minus(stakeFor(VoteOption.VOTE_OPTION_ABSTAIN));
    if (totalBonded.signum() == 0) {
      return Verdict.REJECTED;
    } else if (cast.dividedBy(Dec.of(totalBonded)).isBelow(Dec.parse(params.getQuorum()))) {
      return params.getBurnVoteQuorum() ? Verdict.REJECTED_AND_BURNT : Verdict.REJECTED;
    } else if (decided.signum() == 0) {
      return Verdict.REJECTED;
    } else if (exceeds(VoteOption.VOTE_OPTION_NO_WITH_VETO, cast, params.getVetoThreshold())) {
      return params.getBurnVoteVeto() ? Verdict.REJECTED_AND_BURNT : Verdict.REJECTED;
    }
    String threshold = expedited ? params.getExpeditedThreshold() : params.getThreshold();
    return exceeds(VoteOption.VOTE_OPTION_YES, decided, threshold)
        ? Verdict.PASSED
        : Verdict.REJECTED;
  }

  /** How many votes and delegations the count has read. */
  long reads() {
    return reads;
  }

  TallyResult toProto() {
    return TallyResult.newBuilder()
        .setYesCount(written(VoteOption.VOTE_OPTION_YES))
        .setAbstainCount(written(VoteOption.VOTE_OPTION_ABSTAIN))
        .setNoCount(written(VoteOption.VOTE_OPTION_NO))
        .setNoWithVetoCount(written(VoteOption.VOTE_OPTION_NO_WITH_VETO))
        .build();
  }

  /** At least those with bonded validators. Anyone can make others, and stake with them all. */
  private List<Electorate.Stake> readStakes(
      StateView state, Electorate electorate, Address voter, Set<Address> bonded) {
    List<Electorate.Stake> first = electorate.stakesOf(state, voter, bonded.size() + 1);
    reads += 1 + first.size();
    if (first.size() <= bonded.size()) {
      return first;
    }
    reads += bonded.size();
    return bonded.stream()
        .flatMap(validator -> electorate.stakeWith(state, voter, validator).stream())
        .toList();
  }

  private void add(Vote vote, Electorate.Bonded validator, Dec shares) {
    // A validator whose last delegator has left in this block is still bonded.
    if (validator.shares().signum() > 0) {
      Dec power = shares.times(validator.tokens()).dividedBy(validator.shares());
      for (WeightedVoteOption each : vote.getOptionsList()) {
        byOption.merge(each.getOption(), power.times(Dec.parse(each.getWeight())), Dec::plus);
      }
      cast = cast.plus(power);
    }
  }

  private boolean exceeds(VoteOption option, Dec whole, String threshold) {
    return stakeFor(option).dividedBy(whole).isAbove(Dec.parse(threshold));
  }

  private String written(VoteOption option) {
    return stakeFor(option).truncated().toString();
  }

  private Dec stakeFor(VoteOption option) {
    return byOption.getOrDefault(option, Dec.ZERO);
  }
}
