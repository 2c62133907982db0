package org.vatchain.modules.gov;

import java.math.BigInteger;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.proto.gov.Params;
import org.vatchain.proto.gov.TallyResult;
import org.vatchain.proto.gov.Vote;
import org.vatchain.proto.gov.VoteOption;

/**
 * The stake behind each option of one proposal. Each rounding is the SDK's.
 *
 * @param cast all that has voted, which rounding can set apart from the sum of the options
 */
record Tally(Dec yes, Dec abstain, Dec no, Dec veto, Dec cast) {
  static final Tally NONE = new Tally(Dec.ZERO, Dec.ZERO, Dec.ZERO, Dec.ZERO, Dec.ZERO);

  /** What comes of a proposal and its deposits. */
  enum Verdict {
    PASSED,
    REJECTED,
    REJECTED_AND_BURNT
  }

  Tally plus(Vote vote, Dec power) {
    return new Tally(
        yes.plus(part(vote, VoteOption.VOTE_OPTION_YES, power)),
        abstain.plus(part(vote, VoteOption.VOTE_OPTION_ABSTAIN, power)),
        no.plus(part(vote, VoteOption.VOTE_OPTION_NO, power)),
        veto.plus(part(vote, VoteOption.VOTE_OPTION_NO_WITH_VETO, power)),
        cast.plus(power));
  }

  Verdict verdict(Params params, BigInteger totalBonded, boolean expedited) {
    Dec decided = cast.minus(abstain);
    if (totalBonded.signum() == 0) {
      return Verdict.REJECTED;
    } else if (cast.dividedBy(Dec.of(totalBonded)).isBelow(Dec.parse(params.getQuorum()))) {
      return params.getBurnVoteQuorum() ? Verdict.REJECTED_AND_BURNT : Verdict.REJECTED;
    } else if (decided.signum() == 0) {
      return Verdict.REJECTED;
    } else if (veto.dividedBy(cast).isAbove(Dec.parse(params.getVetoThreshold()))) {
      return params.getBurnVoteVeto() ? Verdict.REJECTED_AND_BURNT : Verdict.REJECTED;
    }
    String threshold = expedited ? params.getExpeditedThreshold() : params.getThreshold();
    return yes.dividedBy(decided).isAbove(Dec.parse(threshold)) ? Verdict.PASSED : Verdict.REJECTED;
  }

  TallyResult toProto() {
    return TallyResult.newBuilder()
        .setYesCount(yes.truncated().toString())
        .setAbstainCount(abstain.truncated().toString())
        .setNoCount(no.truncated().toString())
        .setNoWithVetoCount(veto.truncated().toString())
        .build();
  }

  private static Dec part(Vote vote, VoteOption option, Dec power) {
    return vote.getOptionsList().stream()
        .filter(each -> each.getOption() == option)
        .map(each -> power.times(Dec.parse(each.getWeight())))
        .reduce(Dec.ZERO, Dec::plus);
  }
}
