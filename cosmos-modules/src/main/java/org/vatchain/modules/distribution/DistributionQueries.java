package org.vatchain.modules.distribution;

import com.google.common.collect.Lists;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.query.Paged;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.modules.authority.Validators;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.modules.staking.Candidates;
import org.vatchain.modules.staking.Position;
import org.vatchain.modules.staking.Positions;
import org.vatchain.modules.staking.Roster;
import org.vatchain.proto.distribution.QueryCommunityPoolResponse;
import org.vatchain.proto.distribution.QueryDelegationRewardsRequest;
import org.vatchain.proto.distribution.QueryDelegationRewardsResponse;
import org.vatchain.proto.distribution.QueryDelegationTotalRewardsResponse;
import org.vatchain.proto.distribution.QueryDelegatorRequest;
import org.vatchain.proto.distribution.QueryDelegatorValidatorsResponse;
import org.vatchain.proto.distribution.QueryDelegatorWithdrawAddressResponse;
import org.vatchain.proto.distribution.QueryGrpc;
import org.vatchain.proto.distribution.QueryParamsResponse;
import org.vatchain.proto.distribution.QueryValidatorCommissionResponse;
import org.vatchain.proto.distribution.QueryValidatorDistributionInfoResponse;
import org.vatchain.proto.distribution.QueryValidatorOutstandingRewardsResponse;
import org.vatchain.proto.distribution.QueryValidatorRequest;
import org.vatchain.proto.distribution.QueryValidatorSlashesRequest;
import org.vatchain.proto.distribution.QueryValidatorSlashesResponse;
import org.vatchain.proto.distribution.ValidatorAccumulatedCommission;
import org.vatchain.proto.distribution.ValidatorOutstandingRewards;

/** {@code cosmos.distribution.v1beta1.Query}. */
record DistributionQueries(Roster roster) {
  private static final String ROOT = "/cosmos/distribution/v1beta1";
  private static final String VALIDATOR = ROOT + "/validators/{validator_address}";
  private static final String DELEGATOR = ROOT + "/delegators/{delegator_address}";

  void addTo(QueryRouter routes) {
    routes.add(
        QueryGrpc.getParamsMethod(),
        ROOT + "/params",
        (request, context) ->
            QueryParamsResponse.newBuilder()
                .setParams(DistributionModule.PARAMS.get(context.state()))
                .build());
    routes.add(
        QueryGrpc.getCommunityPoolMethod(),
        ROOT + "/community_pool",
        (request, context) ->
            QueryCommunityPoolResponse.newBuilder()
                .addAllPool(Distribution.pool(context.state()).toProto())
                .build());
    routes.add(QueryGrpc.getValidatorDistributionInfoMethod(), VALIDATOR, this::validatorInfo);
    routes.add(
        QueryGrpc.getValidatorOutstandingRewardsMethod(),
        VALIDATOR + "/outstanding_rewards",
        (request, context) ->
            QueryValidatorOutstandingRewardsResponse.newBuilder()
                .setRewards(
                    ValidatorOutstandingRewards.newBuilder()
                        .addAllRewards(earnings(request, context).outstanding().toProto()))
                .build());
    routes.add(
        QueryGrpc.getValidatorCommissionMethod(),
        VALIDATOR + "/commission",
        (request, context) ->
            QueryValidatorCommissionResponse.newBuilder()
                .setCommission(
                    ValidatorAccumulatedCommission.newBuilder()
                        .addAllCommission(earnings(request, context).commission().toProto()))
                .build());
    routes.add(
        QueryGrpc.getValidatorSlashesMethod(),
        VALIDATOR + "/slashes",
        DistributionQueries::slashes);
    routes.add(
        QueryGrpc.getDelegationRewardsMethod(),
        DELEGATOR + "/rewards/{validator_address}",
        DistributionQueries::rewards);
    routes.add(
        QueryGrpc.getDelegationTotalRewardsMethod(),
        DELEGATOR + "/rewards",
        DistributionQueries::totalRewards);
    routes.add(
        QueryGrpc.getDelegatorValidatorsMethod(),
        DELEGATOR + "/validators",
        (request, context) ->
            QueryDelegatorValidatorsResponse.newBuilder()
                .addAllValidators(
                    Lists.transform(
                        delegations(request, context),
                        held -> held.validator().toString(Candidate.KIND)))
                .build());
    routes.add(
        QueryGrpc.getDelegatorWithdrawAddressMethod(),
        DELEGATOR + "/withdraw_address",
        (request, context) -> {
          Address delegator = Address.parse(request.getDelegatorAddress());
          return QueryDelegatorWithdrawAddressResponse.newBuilder()
              .setWithdrawAddress(
                  Distribution.withdrawAddress(context.state(), delegator).toString())
              .build();
        });
  }

  private QueryValidatorDistributionInfoResponse validatorInfo(
      QueryValidatorRequest request, QueryContext context) {
    StateView state = context.state();
    Address operator = operator(request, context);
    DecCoins own =
        Positions.DELEGATIONS
            .find(state, operator, operator)
            .map(held -> pending(state, held))
            .orElse(DecCoins.NONE);
    return QueryValidatorDistributionInfoResponse.newBuilder()
        .setOperatorAddress(operator.toString())
        .addAllSelfBondRewards(own.toProto())
        .addAllCommission(Earnings.of(state, operator).commission().toProto())
        .build();
  }

  /** An ending height of 0 sets no limit. */
  private static QueryValidatorSlashesResponse slashes(
      QueryValidatorSlashesRequest request, QueryContext context) {
    StateView state = context.state();
    StoreMap<Rewards.Loss> losses =
        Rewards.lossesOf(Candidate.parseOperator(request.getValidatorAddress()));
    long last = request.getEndingHeight() <= 0 ? Long.MAX_VALUE : request.getEndingHeight();
    Paged page = Paged.of(losses, state, request.getPagination());
    return QueryValidatorSlashesResponse.newBuilder()
        .addAllSlashes(
            page.map(period -> losses.get(state, period)).stream()
                .filter(
                    loss ->
                        loss.mark().height() >= request.getStartingHeight()
                            && loss.mark().height() <= last)
                .map(Rewards.Loss::toProto)
                .toList())
        .setPagination(page.response())
        .build();
  }

  private static QueryDelegationRewardsResponse rewards(
      QueryDelegationRewardsRequest request, QueryContext context) {
    Position.Held held =
        Positions.delegation(
            context.state(),
            Address.parse(request.getDelegatorAddress()),
            Candidate.parseOperator(request.getValidatorAddress()));
    return QueryDelegationRewardsResponse.newBuilder()
        .addAllRewards(pending(context.state(), held).toProto())
        .build();
  }

  private static QueryDelegationTotalRewardsResponse totalRewards(
      QueryDelegatorRequest request, QueryContext context) {
    QueryDelegationTotalRewardsResponse.Builder response =
        QueryDelegationTotalRewardsResponse.newBuilder();
    DecCoins total = DecCoins.NONE;
    for (Position.Held held : delegations(request, context)) {
      DecCoins earned = pending(context.state(), held);
      response
          .addRewardsBuilder()
          .setValidatorAddress(held.validator().toString(Candidate.KIND))
          .addAllReward(earned.toProto());
      total = total.plus(earned);
    }
    return response.addAllTotal(total.toProto()).build();
  }

  private static DecCoins pending(StateView state, Position.Held held) {
    return Rewards.pending(state, Candidates.get(state, held.validator()), held);
  }

  /** These answers have no pages, so they are refused for a delegator with very many. */
  private static List<Position.Held> delegations(
      QueryDelegatorRequest request, QueryContext context) {
    StoreMap<Position.Held> own =
        Positions.DELEGATIONS.ofDelegator(Address.parse(request.getDelegatorAddress()));
    List<Bytes> ids = own.ids(context.state(), Validators.COUNT_MAX + 1);
    if (ids.size() > Validators.COUNT_MAX) {
      throw new BadInput("it has over " + Validators.COUNT_MAX + " delegations; ask for each");
    }
    return ids.stream().map(id -> own.get(context.state(), id)).toList();
  }

  private Earnings earnings(QueryValidatorRequest request, QueryContext context) {
    return Earnings.of(context.state(), operator(request, context));
  }

  private Address operator(QueryValidatorRequest request, QueryContext context) {
    Address operator = Candidate.parseOperator(request.getValidatorAddress());
    return Candidates.get(roster.over(context.state()), operator).operator();
  }
}
