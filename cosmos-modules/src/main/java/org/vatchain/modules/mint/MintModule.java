package org.vatchain.modules.mint;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.BlockInfo;
import org.vatchain.cosmos.module.GenesisInput;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.sdk.Permission;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.modules.authority.Authority;
import org.vatchain.modules.authority.ModuleParams;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.staking.Staking;
import org.vatchain.proto.mint.GenesisState;
import org.vatchain.proto.mint.Minter;
import org.vatchain.proto.mint.MsgUpdateParams;
import org.vatchain.proto.mint.MsgUpdateParamsResponse;
import org.vatchain.proto.mint.Params;
import org.vatchain.proto.mint.QueryAnnualProvisionsResponse;
import org.vatchain.proto.mint.QueryGrpc;
import org.vatchain.proto.mint.QueryInflationResponse;
import org.vatchain.proto.mint.QueryParamsResponse;

/** Adds each block's new coins to its fees. A chain that an authority runs mints none. */
public record MintModule(Bank bank, Staking staking, Authority authority) implements AppModule {
  private static final String NAME = "mint";
  private static final String ROOT = "/cosmos/mint/v1beta1";
  private static final StoreKey STORE = new StoreKey(NAME, 29);
  private static final Item<Inflation> INFLATION = Item.of(STORE, "inflation", Inflation.class);
  private static final ModuleParams<Params> PARAMS =
      ModuleParams.of(STORE, MintModule::defaults, MintModule::check);

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<StoreKey> stores() {
    return List.of(STORE);
  }

  @Override
  public List<String> genesisKeys() {
    return List.of(NAME);
  }

  @Override
  public void register(Registry registry) {
    registry.account(NAME, Permission.MINTER);
    registry.message(
        MessageType.of(
            MsgUpdateParams.getDefaultInstance(),
            "cosmos-sdk/x/mint/MsgUpdateParams",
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
        QueryGrpc.getInflationMethod(),
        ROOT + "/inflation",
        (request, context) ->
            QueryInflationResponse.newBuilder()
                .setInflation(inForce(context.state()).rate().toWire())
                .build());
    routes.add(
        QueryGrpc.getAnnualProvisionsMethod(),
        ROOT + "/annual_provisions",
        (request, context) ->
            QueryAnnualProvisionsResponse.newBuilder()
                .setAnnualProvisions(inForce(context.state()).annualProvisions().toWire())
                .build());
  }

  @Override
  public void initGenesis(Context context, GenesisInput genesis) {
    PARAMS.load(context, genesis.appState(), NAME);
    genesis.load(
        context,
        NAME,
        GenesisState.getDefaultInstance(),
        given -> {
          if (given.hasMinter()) {
            Minter minter = given.getMinter();
            ModuleParams.checkFraction("minter.inflation", minter.getInflation());
            INFLATION.set(
                context.state(),
                new Inflation(
                    Dec.fromWire(minter.getInflation()),
                    Dec.fromWire(minter.getAnnualProvisions())));
          }
        });
  }

  @Override
  public void export(Context context, ObjectNode appState) {
    Inflation inflation = stored(context.state());
    GenesisState.Builder genesis = GenesisState.newBuilder().setParams(PARAMS.get(context.state()));
    genesis
        .getMinterBuilder()
        .setInflation(inflation.rate().toWire())
        .setAnnualProvisions(inflation.annualProvisions().toWire());
    appState.set(NAME, context.json().write(genesis.build()));
  }

  @Override
  public void migrate(Context context, long fromVersion) {
    PARAMS.storeIfAbsent(context.state());
  }

  @Override
  public void beginBlock(Context context, BlockInfo block) {
    State state = context.state();
    if (!staking.isStaked(state)) {
      return;
    }
    Params params = PARAMS.get(state);
    BigInteger supply = bank.supply(state, Staking.denom(state));
    Dec bondedRatio =
        supply.signum() == 0 ? Dec.ZERO : Dec.of(staking.totalBonded(state)).dividedBy(supply);
    Inflation inflation = stored(state).next(params, bondedRatio, supply);
    INFLATION.set(state, inflation);

    BigInteger amount = inflation.perBlock(params);
    if (bank.supply(state, params.getMintDenom()).add(amount).bitLength() > Coins.AMOUNT_BITS_MAX) {
      amount = BigInteger.ZERO; // The supply is full, which must not halt the chain.
    }
    Coins coins = Coins.of(params.getMintDenom(), amount);
    if (!coins.isEmpty()) {
      bank.mint(context, NAME, coins);
    }
    bank.transfer(context, Address.ofModule(NAME), Bank.FEE_COLLECTOR, coins);
    context
        .events()
        .emit(
            NAME,
            "bonded_ratio",
            bondedRatio,
            "inflation",
            inflation.rate(),
            "annual_provisions",
            inflation.annualProvisions(),
            "amount",
            amount);
  }

  private Inflation inForce(StateView state) {
    return staking.isStaked(state) ? stored(state) : Inflation.NONE;
  }

  private static Inflation stored(StateView state) {
    return INFLATION.find(state).orElse(Inflation.FIRST);
  }

  /** The SDK's, but for blocks of one second and not five. */
  private static Params defaults(String denom) {
    return Params.newBuilder()
        .setMintDenom(denom)
        .setInflationRateChange(Dec.parse("0.13").toWire())
        .setInflationMax(Dec.parse("0.2").toWire())
        .setInflationMin(Dec.parse("0.07").toWire())
        .setGoalBonded(Dec.parse("0.67").toWire())
        .setBlocksPerYear(31_557_600)
        .build();
  }

  private static void check(Params params) {
    Coins.checkDenom(params.getMintDenom());
    ModuleParams.checkFraction("inflation_rate_change", params.getInflationRateChange());
    ModuleParams.checkFraction("inflation_max", params.getInflationMax());
    ModuleParams.checkFraction("inflation_min", params.getInflationMin());
    ModuleParams.checkFraction("goal_bonded", params.getGoalBonded());
    ModuleParams.checkRange("blocks_per_year", params.getBlocksPerYear(), Long.MAX_VALUE);
    if (Dec.fromWire(params.getGoalBonded()).signum() == 0) {
      throw new BadInput("goal_bonded must be above 0");
    } else if (Dec.fromWire(params.getInflationMax())
        .isBelow(Dec.fromWire(params.getInflationMin()))) {
      throw new BadInput("inflation_max is below inflation_min");
    }
  }
}
