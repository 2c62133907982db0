package org.vatchain.modules.gov;

import static org.vatchain.cdp.BadInput.require;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.util.Durations;
import java.math.BigInteger;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.modules.authority.ModuleParams;
import org.vatchain.proto.gov.Params;

/** Gov's parameters. */
final class GovParams {
  static final ModuleParams<Params> STORED =
      ModuleParams.of(Proposals.STORE, GovParams::defaults, GovParams::check);

  private GovParams() {}

  static Params of(StateView state) {
    return STORED.get(state);
  }

  static Coins minDeposit(Params params, boolean expedited) {
    return Coins.fromProto(
        expedited ? params.getExpeditedMinDepositList() : params.getMinDepositList());
  }

  private static Params defaults(String denom) {
    return Params.newBuilder()
        .addMinDeposit(Coins.coin(denom, BigInteger.valueOf(10_000_000)))
        .addExpeditedMinDeposit(Coins.coin(denom, BigInteger.valueOf(50_000_000)))
        .setMaxDepositPeriod(Durations.fromDays(2))
        .setVotingPeriod(Durations.fromDays(2))
        .setExpeditedVotingPeriod(Durations.fromDays(1))
        .setQuorum(Dec.parse("0.334").toString())
        .setThreshold(Dec.parse("0.5").toString())
        .setExpeditedThreshold(Dec.parse("0.667").toString())
        .setVetoThreshold(Dec.parse("0.334").toString())
        .setMinInitialDepositRatio(Dec.ZERO.toString())
        .setMinDepositRatio(Dec.parse("0.01").toString())
        .setProposalCancelRatio(Dec.parse("0.5").toString())
        .setBurnVoteVeto(true)
        .build();
  }

  private static void check(Params params) {
    Coins least = Fields.within("min_deposit", () -> minDeposit(params, false));
    require(!least.isEmpty(), "min_deposit is empty");
    require(
        !least.covers(Fields.within("expedited_min_deposit", () -> minDeposit(params, true))),
        "expedited_min_deposit must be more than min_deposit");
    ModuleParams.checkDuration("max_deposit_period", params.getMaxDepositPeriod());
    ModuleParams.checkDuration("voting_period", params.getVotingPeriod());
    ModuleParams.checkDuration("expedited_voting_period", params.getExpeditedVotingPeriod());
    require(
        Durations.compare(params.getExpeditedVotingPeriod(), params.getVotingPeriod()) < 0,
        "expedited_voting_period must be less than voting_period");
    Dec threshold = fraction("threshold", params.getThreshold());
    require(threshold.signum() > 0, "threshold must be positive");
    require(
        fraction("expedited_threshold", params.getExpeditedThreshold()).isAbove(threshold),
        "expedited_threshold must be more than threshold");
    require(
        fraction("veto_threshold", params.getVetoThreshold()).signum() > 0,
        "veto_threshold must be positive");
    fraction("quorum", params.getQuorum());
    fraction("min_initial_deposit_ratio", params.getMinInitialDepositRatio());
    fraction("min_deposit_ratio", params.getMinDepositRatio());
    fraction("proposal_cancel_ratio", params.getProposalCancelRatio());
    if (!params.getProposalCancelDest().isEmpty()) {
      Fields.within("proposal_cancel_dest", () -> Address.parse(params.getProposalCancelDest()));
    }
  }

  @CanIgnoreReturnValue
  private static Dec fraction(String name, String text) {
    Dec value = Fields.within(name, () -> Dec.parse(text));
    require(value.isFraction(), name + " must be from 0 to 1");
    return value;
  }
}
