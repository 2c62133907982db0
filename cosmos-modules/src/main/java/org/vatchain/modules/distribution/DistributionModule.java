package org.vatchain.modules.distribution;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.BlockInfo;
import org.vatchain.cosmos.module.GenesisInput;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.modules.authority.Authority;
import org.vatchain.modules.authority.ModuleParams;
import org.vatchain.modules.authority.Validators;
import org.vatchain.modules.staking.Roster;
import org.vatchain.proto.distribution.GenesisState;
import org.vatchain.proto.distribution.MsgUpdateParams;
import org.vatchain.proto.distribution.MsgUpdateParamsResponse;
import org.vatchain.proto.distribution.Params;

/** Pays out fees, vats' bills and new coins: to stakers, or to the payees of an authority's set. */
public record DistributionModule(Distribution distribution, Authority authority, Roster roster)
    implements AppModule {
  static final String NAME = "distribution";
  static final ModuleParams<Params> PARAMS =
      ModuleParams.of(Rewards.STORE, denom -> defaults(), DistributionModule::check);

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<StoreKey> stores() {
    return List.of(Rewards.STORE, Earnings.STORE);
  }

  @Override
  public List<String> genesisKeys() {
    return List.of(NAME, RewardDenoms.GENESIS_KEY);
  }

  @Override
  public void register(Registry registry) {
    registry.account(NAME);
    new DistributionMessages(distribution, authority).addTo(registry);
    RewardDenoms.addTo(registry, authority);
    registry.message(
        MessageType.of(
            MsgUpdateParams.getDefaultInstance(),
            "cosmos-sdk/distribution/MsgUpdateParams",
            "authority",
            (message, context) -> {
              PARAMS.update(message.getParams(), authority, context);
              return MsgUpdateParamsResponse.getDefaultInstance();
            }));
    new DistributionQueries(roster).addTo(registry.queries());
  }

  @Override
  public void initGenesis(Context context, GenesisInput genesis) {
    PARAMS.load(context, genesis.appState(), NAME);
    RewardDenoms.load(context.state(), genesis.appState());
    genesis.load(
        context,
        NAME,
        GenesisState.getDefaultInstance(),
        given -> DistributionGenesis.load(context, given));
  }

  @Override
  public void export(Context context, ObjectNode appState) {
    appState.set(NAME, context.json().write(DistributionGenesis.export(context.state())));
    RewardDenoms.export(context.state(), appState);
  }

  @Override
  public void migrate(Context context, long fromVersion) {
    if (fromVersion == 1) {
      State state = context.state();
      PARAMS.storeIfAbsent(state);
      // Anyone could pay this address then.
      Distribution.addToPool(
          state, DecCoins.of(distribution.bank.balances(state, Distribution.ACCOUNT)));
    }
  }

  @Override
  public void beginBlock(Context context, BlockInfo block) {
    FeeSharing fees = new FeeSharing(distribution);
    if (!Validators.areChosenByStake(context.state())) {
      fees.amongPayees(context);
    } else if (context.block().height() > 1) {
      Dec tax = Dec.fromWire(PARAMS.get(context.state()).getCommunityTax());
      fees.amongStakers(context, block.lastCommit().getVotesList(), tax);
    }
  }

  private static Params defaults() {
    return Params.newBuilder()
        .setCommunityTax(Dec.parse("0.02").toWire())
        .setBaseProposerReward(Dec.ZERO.toWire())
        .setBonusProposerReward(Dec.ZERO.toWire())
        .setWithdrawAddrEnabled(true)
        .build();
  }

  private static void check(Params params) {
    ModuleParams.checkFraction("community_tax", params.getCommunityTax());
    if (Dec.fromWire(params.getBaseProposerReward()).signum() != 0
        || Dec.fromWire(params.getBonusProposerReward()).signum() != 0) {
      throw new BadInput("the rewards for proposers are deprecated, and must be 0");
    }
  }
}
