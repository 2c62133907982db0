package org.vatchain.modules.feegrant;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.BlockResult;
import org.vatchain.cosmos.module.GenesisInput;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.modules.auth.Accounts;
import org.vatchain.modules.authz.GrantTable;
import org.vatchain.proto.feegrant.AllowedMsgAllowance;
import org.vatchain.proto.feegrant.BasicAllowance;
import org.vatchain.proto.feegrant.GenesisState;
import org.vatchain.proto.feegrant.Grant;
import org.vatchain.proto.feegrant.MsgGrantAllowance;
import org.vatchain.proto.feegrant.MsgGrantAllowanceResponse;
import org.vatchain.proto.feegrant.MsgPruneAllowances;
import org.vatchain.proto.feegrant.MsgPruneAllowancesResponse;
import org.vatchain.proto.feegrant.MsgRevokeAllowance;
import org.vatchain.proto.feegrant.MsgRevokeAllowanceResponse;
import org.vatchain.proto.feegrant.PeriodicAllowance;

/** Granting and revoking allowances. The bank uses one as it takes a fee. */
public record FeegrantModule(Accounts accounts) implements AppModule {
  static final String NAME = "feegrant";

  private static final int EXPIRED_PER_BLOCK_MAX = 200;
  private static final int EXPIRED_PER_MESSAGE_MAX = 75;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<StoreKey> stores() {
    return List.of(FeeAllowances.STORE);
  }

  @Override
  public List<String> genesisKeys() {
    return List.of(NAME);
  }

  @Override
  public void register(Registry registry) {
    registry.errors(
        FeeTerms.LIMIT_EXCEEDED,
        FeeTerms.EXPIRED,
        FeeTerms.INVALID_DURATION,
        FeeTerms.NO_ALLOWANCE,
        FeeTerms.NO_MESSAGES,
        FeeTerms.NOT_ALLOWED);
    registry.heldType(BasicAllowance.getDefaultInstance());
    registry.heldType(PeriodicAllowance.getDefaultInstance());
    registry.heldType(AllowedMsgAllowance.getDefaultInstance());
    registry.message(
        MessageType.of(
            MsgGrantAllowance.getDefaultInstance(),
            "cosmos-sdk/MsgGrantAllowance",
            "granter",
            this::grant));
    registry.message(
        MessageType.of(
            MsgRevokeAllowance.getDefaultInstance(),
            "cosmos-sdk/MsgRevokeAllowance",
            "granter",
            FeegrantModule::revoke));
    MsgPruneAllowances prune = MsgPruneAllowances.getDefaultInstance();
    registry.message(
        MessageType.of(prune, MessageType.urlOf(prune), "pruner", FeegrantModule::prune));
    FeegrantQueries.addTo(registry.queries());
  }

  @Override
  public void initGenesis(Context context, GenesisInput genesis) {
    genesis.load(
        context,
        NAME,
        GenesisState.getDefaultInstance(),
        given -> {
          for (Grant each : given.getAllowancesList()) {
            Address grantee = Address.parse(each.getGrantee());
            if (!FeeAllowances.TABLE.hasExpired(each, context.now())) {
              FeeAllowances.grant(
                  context,
                  FeeAllowances.keyOf(Address.parse(each.getGranter()), grantee),
                  each.getAllowance());
              accounts.openForGrantee(context, grantee);
            }
          }
        });
  }

  @Override
  public void export(Context context, ObjectNode appState) {
    List<Grant> all = FeeAllowances.TABLE.all(context.state());
    appState.set(
        NAME, context.json().write(GenesisState.newBuilder().addAllAllowances(all).build()));
  }

  @Override
  public void endBlock(Context context, BlockResult result) {
    FeeAllowances.TABLE.removeExpired(context, EXPIRED_PER_BLOCK_MAX);
  }

  private MsgGrantAllowanceResponse grant(MsgGrantAllowance message, MessageContext context) {
    GrantTable.Key key = keyOf(message.getGrantee(), context);
    FeeAllowances.grant(context, key, message.getAllowance());
    accounts.openForGrantee(context, key.grantee());
    return MsgGrantAllowanceResponse.getDefaultInstance();
  }

  private static MsgRevokeAllowanceResponse revoke(
      MsgRevokeAllowance message, MessageContext context) {
    FeeAllowances.revoke(context, keyOf(message.getGrantee(), context));
    return MsgRevokeAllowanceResponse.getDefaultInstance();
  }

  private static MsgPruneAllowancesResponse prune(
      MsgPruneAllowances message, MessageContext context) {
    FeeAllowances.TABLE.removeExpired(context, EXPIRED_PER_MESSAGE_MAX);
    context.events().emit("prune_feegrant", "pruner", message.getPruner());
    return MsgPruneAllowancesResponse.getDefaultInstance();
  }

  private static GrantTable.Key keyOf(String given, MessageContext context) {
    Address grantee = ErrorCode.UNDEFINED.unlessValid("grantee", () -> Address.parse(given));
    if (grantee.equals(context.signer())) {
      throw ErrorCode.INVALID_ADDRESS.because("the granter and the grantee must be different");
    }
    return FeeAllowances.keyOf(context.signer(), grantee);
  }
}
