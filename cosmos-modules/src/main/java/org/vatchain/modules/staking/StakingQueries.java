package org.vatchain.modules.staking;

import com.google.common.base.Enums;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.util.Timestamps;
import io.grpc.Status;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.query.Paged;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.proto.base.PageRequest;
import org.vatchain.proto.base.PageResponse;
import org.vatchain.proto.comet.Header;
import org.vatchain.proto.staking.BondStatus;
import org.vatchain.proto.staking.DelegationResponse;
import org.vatchain.proto.staking.HistoricalInfo;
import org.vatchain.proto.staking.Pool;
import org.vatchain.proto.staking.QueryDelegationRequest;
import org.vatchain.proto.staking.QueryDelegationResponse;
import org.vatchain.proto.staking.QueryDelegationsResponse;
import org.vatchain.proto.staking.QueryDelegatorRequest;
import org.vatchain.proto.staking.QueryGrpc;
import org.vatchain.proto.staking.QueryHistoricalInfoRequest;
import org.vatchain.proto.staking.QueryHistoricalInfoResponse;
import org.vatchain.proto.staking.QueryParamsResponse;
import org.vatchain.proto.staking.QueryPoolResponse;
import org.vatchain.proto.staking.QueryRedelegationsRequest;
import org.vatchain.proto.staking.QueryRedelegationsResponse;
import org.vatchain.proto.staking.QueryUnbondingDelegationResponse;
import org.vatchain.proto.staking.QueryUnbondingDelegationsResponse;
import org.vatchain.proto.staking.QueryValidatorPageRequest;
import org.vatchain.proto.staking.QueryValidatorResponse;
import org.vatchain.proto.staking.QueryValidatorsRequest;
import org.vatchain.proto.staking.QueryValidatorsResponse;
import org.vatchain.proto.staking.RedelegationResponse;

/** {@code cosmos.staking.v1beta1.Query}. */
record StakingQueries(Roster roster) {
  private static final String ROOT = "/cosmos/staking/v1beta1";
  private static final String VALIDATOR = ROOT + "/validators/{validator_addr}";
  private static final String PAIR = VALIDATOR + "/delegations/{delegator_addr}";
  private static final String DELEGATOR = ROOT + "/delegators/{delegator_addr}";

  /** Some positions, and where the next page of them begins. */
  private record Page<P>(List<P> items, PageResponse response) {}

  void addTo(QueryRouter routes) {
    routes.add(QueryGrpc.getValidatorsMethod(), ROOT + "/validators", this::validators);
    routes.add(
        QueryGrpc.getValidatorMethod(),
        VALIDATOR,
        (request, context) -> validator(context.state(), request.getValidatorAddr()));
    routes.add(
        QueryGrpc.getValidatorDelegationsMethod(),
        VALIDATOR + "/delegations",
        (request, context) ->
            delegations(context.state(), page(Positions.DELEGATIONS, request, context)));
    routes.add(
        QueryGrpc.getValidatorUnbondingDelegationsMethod(),
        VALIDATOR + "/unbonding_delegations",
        (request, context) -> unbondings(page(Positions.UNBONDINGS, request, context)));
    routes.add(
        QueryGrpc.getDelegationMethod(),
        PAIR,
        (request, context) ->
            QueryDelegationResponse.newBuilder()
                .setDelegationResponse(
                    valued(
                        context.state(),
                        one(Positions.DELEGATIONS, "delegation", request, context)))
                .build());
    routes.add(
        QueryGrpc.getUnbondingDelegationMethod(),
        PAIR + "/unbonding_delegation",
        (request, context) ->
            QueryUnbondingDelegationResponse.newBuilder()
                .setUnbond(
                    one(Positions.UNBONDINGS, "unbonding delegation", request, context).toProto())
                .build());
    addForDelegators(routes);
    routes.add(
        QueryGrpc.getHistoricalInfoMethod(), ROOT + "/historical_info/{height}", this::history);
    routes.add(
        QueryGrpc.getPoolMethod(),
        ROOT + "/pool",
        (request, context) ->
            QueryPoolResponse.newBuilder()
                .setPool(
                    Pool.newBuilder()
                        .setBondedTokens(Roster.bondedTokens(context.state()).toString())
                        .setNotBondedTokens(Vault.NOT_BONDED.balance(context.state()).toString()))
                .build());
    routes.add(
        QueryGrpc.getParamsMethod(),
        ROOT + "/params",
        (request, context) ->
            QueryParamsResponse.newBuilder()
                .setParams(StakingParams.STORED.get(context.state()))
                .build());
  }

  private void addForDelegators(QueryRouter routes) {
    routes.add(
        QueryGrpc.getDelegatorDelegationsMethod(),
        ROOT + "/delegations/{delegator_addr}",
        (request, context) ->
            delegations(context.state(), page(Positions.DELEGATIONS, request, context)));
    routes.add(
        QueryGrpc.getDelegatorUnbondingDelegationsMethod(),
        DELEGATOR + "/unbonding_delegations",
        (request, context) -> unbondings(page(Positions.UNBONDINGS, request, context)));
    routes.add(
        QueryGrpc.getRedelegationsMethod(),
        DELEGATOR + "/redelegations",
        StakingQueries::redelegations);
    routes.add(
        QueryGrpc.getDelegatorValidatorsMethod(),
        DELEGATOR + "/validators",
        (request, context) -> {
          Page<Position.Held> page = page(Positions.DELEGATIONS, request, context);
          return listed(
              context.state(),
              Lists.transform(page.items, held -> held.validator().bytes()),
              page.response);
        });
    routes.add(
        QueryGrpc.getDelegatorValidatorMethod(),
        DELEGATOR + "/validators/{validator_addr}",
        (request, context) -> {
          one(Positions.DELEGATIONS, "delegation", request, context);
          return validator(context.state(), request.getValidatorAddr());
        });
  }

  private QueryValidatorsResponse validators(QueryValidatorsRequest request, QueryContext context) {
    StateView state = roster.over(context.state());
    StoreMap<?> table =
        request.getStatus().isEmpty()
            ? Candidates.ALL
            : Candidates.withStatus(status(request.getStatus()));
    Paged page = Paged.of(table, state, request.getPagination());
    return listed(state, page.ids(), page.response());
  }

  private QueryValidatorResponse validator(StateView stored, String operator) {
    StateView state = roster.over(stored);
    Candidate validator =
        Candidates.find(state, Candidate.parseOperator(operator))
            .orElseThrow(() -> QueryRouter.notFound("validator " + operator));
    return QueryValidatorResponse.newBuilder()
        .setValidator(Candidates.describe(state, validator))
        .build();
  }

  /** The set with which a block began. Nothing is stored for it: the earlier state has it all. */
  private QueryHistoricalInfoResponse history(
      QueryHistoricalInfoRequest request, QueryContext context) {
    if (request.getHeight() < 1) {
      throw QueryRouter.notFound("historical info for height " + request.getHeight());
    }
    StateView state = roster.over(context.stateAt(request.getHeight()));
    List<Candidate> bonded = Candidates.bonded(state);
    return QueryHistoricalInfoResponse.newBuilder()
        .setHist(
            HistoricalInfo.newBuilder()
                .setHeader(
                    Header.newBuilder()
                        .setChainId(ChainState.IDENTITY.get(state).chainId())
                        .setHeight(request.getHeight())
                        .setTime(
                            Timestamps.fromMillis(ChainState.LAST_BLOCK.get(state).timeMillis())))
                .addAllValset(Lists.transform(bonded, each -> Candidates.describe(state, each))))
        .build();
  }

  private static QueryRedelegationsResponse redelegations(
      QueryRedelegationsRequest request, QueryContext context) {
    StateView state = context.state();
    String source = request.getSrcValidatorAddr();
    String destination = request.getDstValidatorAddr();
    Page<Position.Moved> page;
    if (request.getDelegatorAddr().isEmpty()) {
      page = ofValidator(Positions.REDELEGATIONS, source, request.getPagination(), state);
    } else if (source.isEmpty() || destination.isEmpty()) {
      page =
          ofDelegator(
              Positions.REDELEGATIONS, request.getDelegatorAddr(), request.getPagination(), state);
    } else {
      Bytes id =
          Position.idOf(Candidate.parseOperator(source), Candidate.parseOperator(destination));
      Position.Moved moved =
          Positions.REDELEGATIONS
              .ofDelegator(Address.parse(request.getDelegatorAddr()))
              .find(state, id)
              .orElseThrow(() -> QueryRouter.notFound("redelegation from " + source));
      page = new Page<>(List.of(moved), PageResponse.getDefaultInstance());
    }
    QueryRedelegationsResponse.Builder response =
        QueryRedelegationsResponse.newBuilder().setPagination(page.response);
    for (Position.Moved moved : page.items) {
      SharePool pool =
          Candidates.find(state, moved.destination()).map(Candidate::pool).orElse(SharePool.EMPTY);
      RedelegationResponse.Builder shown =
          response
              .addRedelegationResponsesBuilder()
              .setRedelegation(moved.with(List.of()).toProto());
      for (Position.Moved.Hop entry : moved.entries()) {
        shown
            .addEntriesBuilder()
            .setRedelegationEntry(entry.toProto())
            .setBalance(pool.worth(entry.shares()).truncated().toString());
      }
    }
    return response.build();
  }

  private static QueryValidatorsResponse listed(
      StateView state, List<Bytes> operators, PageResponse page) {
    return QueryValidatorsResponse.newBuilder()
        .addAllValidators(
            Lists.transform(
                operators, id -> Candidates.describe(state, Candidates.ALL.get(state, id))))
        .setPagination(page)
        .build();
  }

  private static QueryDelegationsResponse delegations(StateView state, Page<Position.Held> page) {
    return QueryDelegationsResponse.newBuilder()
        .addAllDelegationResponses(Lists.transform(page.items, held -> valued(state, held)))
        .setPagination(page.response)
        .build();
  }

  private static QueryUnbondingDelegationsResponse unbondings(Page<Position.Leaving> page) {
    return QueryUnbondingDelegationsResponse.newBuilder()
        .addAllUnbondingResponses(Lists.transform(page.items, Position.Leaving::toProto))
        .setPagination(page.response)
        .build();
  }

  private static DelegationResponse valued(StateView state, Position.Held held) {
    Dec worth = Candidates.get(state, held.validator()).pool().worth(held.shares());
    return DelegationResponse.newBuilder()
        .setDelegation(held.toProto())
        .setBalance(Coins.coin(StakingParams.denom(state), worth.truncated()))
        .build();
  }

  @CanIgnoreReturnValue
  private static <P extends Position> P one(
      Positions<P> positions, String kind, QueryDelegationRequest request, QueryContext context) {
    Address delegator = Address.parse(request.getDelegatorAddr());
    return positions
        .find(context.state(), delegator, Candidate.parseOperator(request.getValidatorAddr()))
        .orElseThrow(
            () ->
                Status.NOT_FOUND
                    .withDescription(
                        "%s with delegator %s not found for validator %s"
                            .formatted(kind, delegator, request.getValidatorAddr()))
                    .asRuntimeException());
  }

  private static <P extends Position> Page<P> page(
      Positions<P> positions, QueryValidatorPageRequest request, QueryContext context) {
    return ofValidator(
        positions, request.getValidatorAddr(), request.getPagination(), context.state());
  }

  private static <P extends Position> Page<P> page(
      Positions<P> positions, QueryDelegatorRequest request, QueryContext context) {
    return ofDelegator(
        positions, request.getDelegatorAddr(), request.getPagination(), context.state());
  }

  private static <P extends Position> Page<P> ofValidator(
      Positions<P> positions, String operator, PageRequest request, StateView state) {
    StoreMap<Bytes> ids =
        positions.byValidator().under(Candidate.parseOperator(operator).lengthPrefixed());
    Paged page = Paged.of(ids, state, request);
    return new Page<>(
        page.map(id -> positions.byId().get(state, ids.get(state, id))), page.response());
  }

  private static <P extends Position> Page<P> ofDelegator(
      Positions<P> positions, String delegator, PageRequest request, StateView state) {
    StoreMap<P> own = positions.ofDelegator(Address.parse(delegator));
    Paged page = Paged.of(own, state, request);
    return new Page<>(page.map(id -> own.get(state, id)), page.response());
  }

  private static BondStatus status(String name) {
    return Enums.getIfPresent(BondStatus.class, name)
        .toJavaUtil()
        .filter(StakingGenesis::isStatus)
        .orElseThrow(() -> new BadInput("invalid validator status " + Text.quote(name)));
  }
}
