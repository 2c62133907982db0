package org.vatchain.modules.distribution;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.authority.ModuleParams;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.modules.staking.Candidates;
import org.vatchain.modules.staking.Position;
import org.vatchain.modules.staking.Positions;
import org.vatchain.proto.base.DecCoin;
import org.vatchain.proto.distribution.DelegatorStartingInfo;
import org.vatchain.proto.distribution.DelegatorStartingInfoRecord;
import org.vatchain.proto.distribution.DelegatorWithdrawInfo;
import org.vatchain.proto.distribution.GenesisState;
import org.vatchain.proto.distribution.ValidatorCurrentRewardsRecord;
import org.vatchain.proto.distribution.ValidatorHistoricalRewardsRecord;
import org.vatchain.proto.distribution.ValidatorSlashEvent;
import org.vatchain.proto.distribution.ValidatorSlashEventRecord;

/**
 * Distribution's part of a genesis, in the SDK's form. The SDK keeps each period's end once, and
 * counts who refers to it. Here each that needs one has its own copy.
 */
final class DistributionGenesis {
  private DistributionGenesis() {}

  static GenesisState export(StateView state) {
    GenesisState.Builder genesis =
        GenesisState.newBuilder().setParams(DistributionModule.PARAMS.get(state));
    genesis.getFeePoolBuilder().addAllCommunityPool(Distribution.pool(state).toProto());
    for (Bytes delegator : Distribution.WITHDRAW_TO.allIds(state)) {
      genesis
          .addDelegatorWithdrawInfosBuilder()
          .setDelegatorAddress(new Address(delegator).toString())
          .setWithdrawAddress(Distribution.WITHDRAW_TO.get(state, delegator).toString());
    }
    Candidates.all(state).forEach(validator -> export(state, validator, genesis));
    return genesis.build();
  }

  static void load(Context context, GenesisState genesis) {
    State state = context.state();
    Distribution.addToPool(state, DecCoins.fromProto(genesis.getFeePool().getCommunityPoolList()));
    for (DelegatorWithdrawInfo info : genesis.getDelegatorWithdrawInfosList()) {
      Address to = Address.parse(info.getWithdrawAddress());
      if (context.isBlocked(to)) {
        throw new BadInput(to + " is not allowed to receive rewards");
      }
      Distribution.WITHDRAW_TO.put(state, Address.parse(info.getDelegatorAddress()).bytes(), to);
    }
    Map<String, DecCoins> ratios = new TreeMap<>();
    for (ValidatorHistoricalRewardsRecord each : genesis.getValidatorHistoricalRewardsList()) {
      ratios.put(
          each.getValidatorAddress() + " " + each.getPeriod(),
          DecCoins.fromProto(each.getRewards().getCumulativeRewardRatioList()));
    }
    loadEarnings(state, genesis, ratios);
    for (DelegatorStartingInfoRecord each : genesis.getDelegatorStartingInfosList()) {
      DelegatorStartingInfo info = each.getStartingInfo();
      String validator = each.getValidatorAddress();
      Rewards.STARTS.put(
          state,
          Position.idOf(
              Address.parse(each.getDelegatorAddress()), Candidate.parseOperator(validator)),
          new Rewards.Start(
              mark(ratios, validator, info.getPreviousPeriod(), info.getHeight()),
              Dec.fromWire(info.getStake())));
    }
    for (ValidatorSlashEventRecord each : genesis.getValidatorSlashEventsList()) {
      ValidatorSlashEvent event = each.getValidatorSlashEvent();
      ModuleParams.checkFraction("a slash's fraction", event.getFraction());
      Rewards.Mark mark =
          mark(ratios, each.getValidatorAddress(), event.getValidatorPeriod(), each.getHeight());
      Rewards.lossesOf(Candidate.parseOperator(each.getValidatorAddress()))
          .put(
              state,
              StoreMap.id(mark.period()),
              new Rewards.Loss(mark, Dec.fromWire(event.getFraction())));
    }
  }

  private static void loadEarnings(
      State state, GenesisState genesis, Map<String, DecCoins> ratios) {
    Map<String, List<DecCoin>> commission = new TreeMap<>();
    genesis
        .getValidatorAccumulatedCommissionsList()
        .forEach(
            each ->
                commission.put(
                    each.getValidatorAddress(), each.getAccumulated().getCommissionList()));
    Map<String, List<DecCoin>> outstanding = new TreeMap<>();
    genesis
        .getOutstandingRewardsList()
        .forEach(
            each -> outstanding.put(each.getValidatorAddress(), each.getOutstandingRewardsList()));
    for (ValidatorCurrentRewardsRecord each : genesis.getValidatorCurrentRewardsList()) {
      String validator = each.getValidatorAddress();
      long period = each.getRewards().getPeriod();
      new Earnings(
              period,
              DecCoins.fromProto(each.getRewards().getRewardsList()),
              mark(ratios, validator, period - 1, 0).perToken(),
              DecCoins.fromProto(commission.getOrDefault(validator, List.of())),
              DecCoins.fromProto(outstanding.getOrDefault(validator, List.of())))
          .store(state, Candidate.parseOperator(validator));
    }
  }

  private static Rewards.Mark mark(
      Map<String, DecCoins> ratios, String validator, long period, long height) {
    DecCoins ratio = ratios.get(validator + " " + period);
    if (ratio == null) {
      throw new BadInput(
          "validator_historical_rewards lacks period " + period + " of " + validator);
    }
    return new Rewards.Mark(period, height, ratio);
  }

  private static void export(StateView state, Candidate validator, GenesisState.Builder genesis) {
    String name = validator.name();
    Earnings earnings = Earnings.of(state, validator.operator());
    genesis
        .addOutstandingRewardsBuilder()
        .setValidatorAddress(name)
        .addAllOutstandingRewards(earnings.outstanding().toProto());
    genesis
        .addValidatorAccumulatedCommissionsBuilder()
        .setValidatorAddress(name)
        .getAccumulatedBuilder()
        .addAllCommission(earnings.commission().toProto());
    genesis
        .addValidatorCurrentRewardsBuilder()
        .setValidatorAddress(name)
        .getRewardsBuilder()
        .setPeriod(earnings.period())
        .addAllRewards(earnings.current().toProto());

    List<Rewards.Mark> marks = new ArrayList<>(List.of(earnings.mark(0)));
    for (Position.Held held : Positions.DELEGATIONS.allWith(state, validator.operator())) {
      Rewards.Start start = Rewards.STARTS.get(state, held.id());
      marks.add(start.mark());
      genesis
          .addDelegatorStartingInfosBuilder()
          .setDelegatorAddress(held.delegator().toString())
          .setValidatorAddress(name)
          .getStartingInfoBuilder()
          .setPreviousPeriod(start.mark().period())
          .setStake(start.tokens().toWire())
          .setHeight(start.mark().height());
    }
    for (Rewards.Loss loss : Rewards.lossesOf(validator.operator()).all(state)) {
      marks.add(loss.mark());
      genesis
          .addValidatorSlashEventsBuilder()
          .setValidatorAddress(name)
          .setHeight(loss.mark().height())
          .setPeriod(loss.mark().period())
          .setValidatorSlashEvent(loss.toProto());
    }
    marks.stream()
        .collect(groupingBy(Rewards.Mark::period, TreeMap::new, toList()))
        .forEach(
            (period, same) ->
                genesis
                    .addValidatorHistoricalRewardsBuilder()
                    .setValidatorAddress(name)
                    .setPeriod(period)
                    .getRewardsBuilder()
                    .addAllCumulativeRewardRatio(same.get(0).perToken().toProto())
                    .setReferenceCount(same.size()));
  }
}
