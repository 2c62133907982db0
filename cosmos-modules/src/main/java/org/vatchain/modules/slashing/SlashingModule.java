package org.vatchain.modules.slashing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.BlockInfo;
import org.vatchain.cosmos.module.GenesisInput;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.query.Paged;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.modules.authority.Authority;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.modules.authority.ModuleParams;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.modules.staking.Candidates;
import org.vatchain.modules.staking.Positions;
import org.vatchain.modules.staking.Staking;
import org.vatchain.proto.slashing.GenesisState;
import org.vatchain.proto.slashing.MsgUnjail;
import org.vatchain.proto.slashing.MsgUnjailResponse;
import org.vatchain.proto.slashing.MsgUpdateParams;
import org.vatchain.proto.slashing.MsgUpdateParamsResponse;
import org.vatchain.proto.slashing.Params;
import org.vatchain.proto.slashing.QueryGrpc;
import org.vatchain.proto.slashing.QueryParamsResponse;
import org.vatchain.proto.slashing.QuerySigningInfoRequest;
import org.vatchain.proto.slashing.QuerySigningInfoResponse;
import org.vatchain.proto.slashing.QuerySigningInfosRequest;
import org.vatchain.proto.slashing.QuerySigningInfosResponse;

/** Counts each validator's missed blocks, and lets it out of jail. */
public record SlashingModule(Staking staking, Authority authority) implements AppModule {
  static final ModuleParams<Params> PARAMS =
      ModuleParams.of(Attendance.STORE, denom -> defaults(), SlashingModule::check);

  private static final String NAME = "slashing";
  private static final String ROOT = "/cosmos/slashing/v1beta1";
  private static final long WINDOW_BLOCKS_MAX = 1_000_000;
  private static final ErrorCode STILL_JAILED =
      new ErrorCode(NAME, 4, "validator still jailed; cannot be unjailed");
  private static final ErrorCode NOT_JAILED =
      new ErrorCode(NAME, 5, "validator not jailed; cannot be unjailed");
  private static final ErrorCode TOO_LITTLE_AT_STAKE =
      new ErrorCode(NAME, 7, "validator's self delegation less than minimum; cannot be unjailed");

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<StoreKey> stores() {
    return List.of(Attendance.STORE);
  }

  @Override
  public List<String> genesisKeys() {
    return List.of(NAME);
  }

  @Override
  public void register(Registry registry) {
    registry.errors(STILL_JAILED, NOT_JAILED, TOO_LITTLE_AT_STAKE);
    registry.message(
        MessageType.of(
                MsgUnjail.getDefaultInstance(),
                "cosmos-sdk/MsgUnjail",
                "validator_addr",
                (message, context) -> unjail(context))
            .signedAs(Candidate.KIND));
    registry.message(
        MessageType.of(
            MsgUpdateParams.getDefaultInstance(),
            "cosmos-sdk/x/slashing/MsgUpdateParams",
            "authority",
            (message, context) -> {
              PARAMS.update(message.getParams(), authority, context);
              return MsgUpdateParamsResponse.getDefaultInstance();
            }));
    QueryRouter routes = registry.queries();
    routes.add(
        QueryGrpc.getParamsMethod(),
        ROOT + "/params",
        (request, context) ->
            QueryParamsResponse.newBuilder().setParams(PARAMS.get(context.state())).build());
    routes.add(
        QueryGrpc.getSigningInfosMethod(), ROOT + "/signing_infos", SlashingModule::signingInfos);
    routes.add(
        QueryGrpc.getSigningInfoMethod(),
        ROOT + "/signing_infos/{cons_address}",
        SlashingModule::signingInfo);
  }

  @Override
  public void initGenesis(Context context, GenesisInput genesis) {
    PARAMS.load(context, genesis.appState(), NAME);
    genesis.load(
        context,
        NAME,
        GenesisState.getDefaultInstance(),
        given -> SlashingGenesis.load(context.state(), given));
  }

  @Override
  public void export(Context context, ObjectNode appState) {
    appState.set(NAME, context.json().write(SlashingGenesis.export(context.state())));
  }

  @Override
  public void migrate(Context context, long fromVersion) {
    PARAMS.storeIfAbsent(context.state());
  }

  @Override
  public void beginBlock(Context context, BlockInfo block) {
    if (staking.isStaked(context.state())) {
      new SignatureCount(new Penalties(staking), context).take(block.lastCommit().getVotesList());
    }
  }

  private MsgUnjailResponse unjail(MessageContext context) {
    State state = context.state();
    Address operator = context.signer();
    Candidate validator = Candidates.get(state, operator);
    BigInteger own =
        validator
            .pool()
            .worth(Positions.delegation(state, operator, operator).shares())
            .truncated();
    BigInteger least = validator.terms().minSelfDelegation();
    TOO_LITTLE_AT_STAKE.refuseIf(own.compareTo(least) < 0, own + " less than " + least);
    NOT_JAILED.refuseIf(!validator.jailed());
    Optional<Attendance> attendance = Attendance.find(state, validator.key().address());
    if (attendance.isPresent()) {
      long until = attendance.get().jailedUntilMillis();
      STILL_JAILED.refuseIf(
          attendance.get().tombstoned(), "it signed twice, and is jailed for ever");
      STILL_JAILED.refuseIf(
          context.block().timeMillis() < until,
          "until " + Timestamps.toString(Timestamps.fromMillis(until)));
    }
    staking.setJailed(state, operator, false);
    return MsgUnjailResponse.getDefaultInstance();
  }

  private static QuerySigningInfosResponse signingInfos(
      QuerySigningInfosRequest request, QueryContext context) {
    Paged page = Paged.of(Attendance.BY_VOTER, context.state(), request.getPagination());
    return QuerySigningInfosResponse.newBuilder()
        .addAllInfo(page.map(Streaks.signingInfos(context.state()).compose(Address::new)))
        .setPagination(page.response())
        .build();
  }

  private static QuerySigningInfoResponse signingInfo(
      QuerySigningInfoRequest request, QueryContext context) {
    Address voter = Address.parse(request.getConsAddress(), ConsensusKey.KIND);
    if (Attendance.find(context.state(), voter).isEmpty()) {
      throw QueryRouter.notFound("SigningInfo of " + request.getConsAddress());
    }
    return QuerySigningInfoResponse.newBuilder()
        .setValSigningInfo(Streaks.signingInfos(context.state()).apply(voter))
        .build();
  }

  /** The SDK's, but for its window of 100 blocks, which here a slow restart would outlast. */
  private static Params defaults() {
    return Params.newBuilder()
        .setSignedBlocksWindow(10_000)
        .setMinSignedPerWindow(Dec.parse("0.5").toWire())
        .setDowntimeJailDuration(Durations.fromMinutes(10))
        .setSlashFractionDoubleSign(Dec.parse("0.05").toWire())
        .setSlashFractionDowntime(Dec.parse("0.01").toWire())
        .build();
  }

  private static void check(Params params) {
    ModuleParams.checkRange(
        "signed_blocks_window", params.getSignedBlocksWindow(), WINDOW_BLOCKS_MAX);
    ModuleParams.checkFraction("min_signed_per_window", params.getMinSignedPerWindow());
    ModuleParams.checkDuration("downtime_jail_duration", params.getDowntimeJailDuration());
    ModuleParams.checkFraction("slash_fraction_double_sign", params.getSlashFractionDoubleSign());
    ModuleParams.checkFraction("slash_fraction_downtime", params.getSlashFractionDowntime());
  }
}
