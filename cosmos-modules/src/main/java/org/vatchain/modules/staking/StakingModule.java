package org.vatchain.modules.staking;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.BlockResult;
import org.vatchain.cosmos.module.GenesisInput;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.Permission;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.modules.authority.Authority;
import org.vatchain.modules.bank.Bank;
import org.vatchain.proto.staking.GenesisState;
import org.vatchain.proto.staking.MsgUpdateParams;
import org.vatchain.proto.staking.MsgUpdateParamsResponse;

/**
 * Lets stake choose the validators. It must end a block before the authority's module, which tells
 * CometBFT.
 */
public record StakingModule(Staking staking, Authority authority, Roster roster)
    implements AppModule {
  public static final String NAME = "staking";
  public static final int VALIDATORS_DEFAULT = 100;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<StoreKey> stores() {
    return List.of(Candidates.STORE);
  }

  @Override
  public List<String> genesisKeys() {
    return List.of(NAME);
  }

  @Override
  public void register(Registry registry) {
    for (Vault vault : Vault.values()) {
      registry.account(vault.accountName, Permission.BURNER, Permission.STAKING);
    }
    StakingError.addTo(registry);

    new OperatorMessages(staking.bonds).addTo(registry);
    new DelegatorMessages(staking.bonds).addTo(registry);
    new Handover(authority).addTo(registry);
    registry.message(
        MessageType.of(
            MsgUpdateParams.getDefaultInstance(),
            "cosmos-sdk/x/staking/MsgUpdateParams",
            "authority",
            this::updateParams));
    new StakingQueries(roster).addTo(registry.queries());
  }

  @Override
  public void initGenesis(Context context, GenesisInput genesis) {
    StakingParams.STORED.load(context, genesis.appState(), NAME);
    genesis.load(
        context,
        NAME,
        GenesisState.getDefaultInstance(),
        given -> new StakingGenesis(context, staking.bonds.hooks()).load(given));
  }

  @Override
  public void export(Context context, ObjectNode appState) {
    appState.set(NAME, context.json().write(StakingGenesis.export(context.state())));
  }

  @Override
  public void migrate(Context context, long fromVersion) {
    if (fromVersion == 1) {
      StakingParams.STORED.storeIfAbsent(context.state());
      // Anyone could pay these addresses then, and no delegator has a claim to that.
      Bank bank = staking.bonds.bank();
      for (Vault vault : Vault.values()) {
        bank.move(
            context,
            vault.address(),
            Bank.FEE_COLLECTOR,
            bank.balances(context.state(), vault.address()));
      }
    }
  }

  @Override
  public void endBlock(Context context, BlockResult result) {
    if (Handover.isOpen(context.state())) {
      if (staking.isStaked(context.state())) {
        new Election(staking.bonds).hold(context);
      }
      new Maturity(staking.bonds).settle(context);
    }
  }

  private MsgUpdateParamsResponse updateParams(MsgUpdateParams message, MessageContext context) {
    String denom = StakingParams.denom(context.state());
    StakingParams.STORED.update(message.getParams(), authority, context);
    ErrorCode.INVALID_REQUEST.refuseIf(
        Handover.isOpen(context.state()) && !message.getParams().getBondDenom().equals(denom),
        "bond_denom cannot change once staking is open");
    return MsgUpdateParamsResponse.getDefaultInstance();
  }
}
