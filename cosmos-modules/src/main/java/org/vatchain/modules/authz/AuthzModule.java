package org.vatchain.modules.authz;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.Any;
import com.google.protobuf.Message;
import com.google.protobuf.util.Timestamps;
import java.util.List;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.BlockInfo;
import org.vatchain.cosmos.module.GenesisInput;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.Events;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.modules.auth.Accounts;
import org.vatchain.proto.authz.GenesisState;
import org.vatchain.proto.authz.GrantAuthorization;
import org.vatchain.proto.authz.MsgExec;
import org.vatchain.proto.authz.MsgExecResponse;
import org.vatchain.proto.authz.MsgGrant;
import org.vatchain.proto.authz.MsgGrantResponse;
import org.vatchain.proto.authz.MsgRevoke;
import org.vatchain.proto.authz.MsgRevokeResponse;

/** Grants, and the message that uses them. */
public final class AuthzModule implements AppModule {
  static final String NAME = "authz";

  private static final int EXPIRED_PER_BLOCK_MAX = 200;

  private final Accounts accounts;
  private final Authorizations authorizations;

  public AuthzModule(Accounts accounts, List<Authorizer<?>> ofOtherModules) {
    this.accounts = accounts;
    authorizations = new Authorizations(ofOtherModules);
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<StoreKey> stores() {
    return List.of(Authorizations.STORE);
  }

  @Override
  public List<String> genesisKeys() {
    return List.of(NAME);
  }

  @Override
  public void register(Registry registry) {
    AuthzErrors.addTo(registry);
    authorizations.addTypesTo(registry);
    registry.message(
        MessageType.of(
            MsgGrant.getDefaultInstance(), "cosmos-sdk/MsgGrant", "granter", this::grant));
    registry.message(
        MessageType.of(
            MsgRevoke.getDefaultInstance(), "cosmos-sdk/MsgRevoke", "granter", this::revoke));
    registry.message(
        MessageType.of(MsgExec.getDefaultInstance(), "cosmos-sdk/MsgExec", "grantee", this::exec));
    AuthzQueries.addTo(registry.queries());
  }

  @Override
  public void initGenesis(Context context, GenesisInput genesis) {
    genesis.load(
        context,
        NAME,
        GenesisState.getDefaultInstance(),
        given -> {
          for (GrantAuthorization each : given.getAuthorizationList()) {
            if (!each.hasExpiration()
                || Timestamps.compare(each.getExpiration(), context.now()) > 0) {
              authorizations.grant(
                  context,
                  Address.parse(each.getGranter()),
                  Address.parse(each.getGrantee()),
                  AuthzQueries.withoutParties(each));
            }
          }
        });
  }

  @Override
  public void export(Context context, ObjectNode appState) {
    List<GrantAuthorization> all = Authorizations.TABLE.all(context.state());
    appState.set(
        NAME, context.json().write(GenesisState.newBuilder().addAllAuthorization(all).build()));
  }

  @Override
  public void beginBlock(Context context, BlockInfo block) {
    Authorizations.TABLE.removeExpired(context, EXPIRED_PER_BLOCK_MAX);
  }

  private MsgGrantResponse grant(MsgGrant message, MessageContext context) {
    Address grantee = grantee(message.getGrantee(), context);
    authorizations.grant(context, context.signer(), grantee, message.getGrant());
    accounts.openForGrantee(context, grantee);
    return MsgGrantResponse.getDefaultInstance();
  }

  private MsgRevokeResponse revoke(MsgRevoke message, MessageContext context) {
    Address grantee = grantee(message.getGrantee(), context);
    if (message.getMsgTypeUrl().isEmpty()) {
      throw ErrorCode.INVALID_REQUEST.because("missing msg method name");
    }
    authorizations.revoke(
        context, new GrantTable.Key(context.signer(), grantee, message.getMsgTypeUrl()));
    return MsgRevokeResponse.getDefaultInstance();
  }

  private MsgExecResponse exec(MsgExec message, MessageContext context) {
    if (message.getMsgsCount() == 0) {
      throw ErrorCode.INVALID_REQUEST.because("messages cannot be empty");
    }
    MsgExecResponse.Builder response = MsgExecResponse.newBuilder();
    for (Any packed : message.getMsgsList()) {
      Message inner = context.unpack(packed);
      Address granter = context.signerOf(inner);
      if (!granter.equals(context.signer())) {
        authorizations.spend(
            context, new GrantTable.Key(granter, context.signer(), packed.getTypeUrl()), inner);
      }
      Events own = new Events();
      Any result = context.dispatch(inner, own);
      context.events().addAll(own, "authz_msg_index", response.getResultsCount());
      response.addResults(result.getValue());
    }
    return response.build();
  }

  private static Address grantee(String given, MessageContext context) {
    Address grantee =
        ErrorCode.INVALID_ADDRESS.unlessValid(
            "invalid grantee address", () -> Address.parse(given));
    if (grantee.equals(context.signer())) {
      throw AuthzErrors.SELF_GRANT.because("");
    }
    return grantee;
  }
}
