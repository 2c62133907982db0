package org.vatchain.app.gov;

import org.vatchain.app.auth.Account;
import org.vatchain.app.auth.Accounts;
import org.vatchain.app.crypto.Address;
import org.vatchain.app.genesis.ChainParams;
import org.vatchain.app.proto.v1.MsgSetAuthority;
import org.vatchain.app.proto.v1.MsgSetAuthorityResponse;
import org.vatchain.app.proto.v1.MsgUpdateParams;
import org.vatchain.app.proto.v1.MsgUpdateParamsResponse;
import org.vatchain.app.sdk.BlockTime;
import org.vatchain.app.sdk.ErrorCode;
import org.vatchain.app.sdk.MessageContext;
import org.vatchain.app.store.Item;
import org.vatchain.app.store.StoreName;
import org.vatchain.kernel.api.Action;

/** Governance by one authority. */
public final class Governance {
  /** What genesis fixed for good. It is state, since a node that state-syncs sees no genesis. */
  public record Identity(String chainId, long appVersion) {}

  public static final Item<Identity> IDENTITY = Item.of(StoreName.GOV, "identity", Identity.class);
  public static final Item<BlockTime> LAST_BLOCK = Item.of(StoreName.GOV, "block", BlockTime.class);
  public static final Item<Address> AUTHORITY = Item.of(StoreName.GOV, "authority", Address.class);
  public static final Item<ChainParams> PARAMS =
      Item.of(StoreName.GOV, "params", ChainParams.class);

  private Governance() {}

  public static MsgUpdateParamsResponse updateParams(
      MsgUpdateParams message, MessageContext context) {
    requireAuthority(context, "change the parameters");
    ChainParams params =
        ErrorCode.INVALID_REQUEST.unlessValid(
            "params", () -> ChainParams.fromProto(message.getParams()));
    PARAMS.set(context.state(), params);
    context.actions().accept(new Action.SetParams(params.kernel()));
    return MsgUpdateParamsResponse.getDefaultInstance();
  }

  public static MsgSetAuthorityResponse setAuthority(
      MsgSetAuthority message, MessageContext context) {
    requireAuthority(context, "hand over the authority");
    Address next =
        ErrorCode.INVALID_ADDRESS.unlessValid(
            "new authority", () -> Address.parse(message.getNewAuthority()));
    // An address that has never signed may be a mistake, and nobody could undo it.
    if (Accounts.find(context.state(), next).map(Account::key).isEmpty()) {
      throw ErrorCode.UNKNOWN_ADDRESS.because(
          next + " must sign a transaction before it can govern");
    }
    AUTHORITY.set(context.state(), next);
    return MsgSetAuthorityResponse.getDefaultInstance();
  }

  public static boolean isAuthority(MessageContext context) {
    return AUTHORITY.get(context.state()).equals(context.signer());
  }

  public static void requireAuthority(MessageContext context, String deed) {
    if (!isAuthority(context)) {
      throw ErrorCode.UNAUTHORIZED.because(
          "only the authority, " + AUTHORITY.get(context.state()) + ", may " + deed);
    }
  }

  public static void requireDeployer(MessageContext context, String deed) {
    ChainParams params = PARAMS.get(context.state());
    if (!params.anyoneMayDeploy() && !params.deployers().contains(context.signer())) {
      requireAuthority(context, params.deployers().isEmpty() ? deed : deed + ", or name who may");
    }
  }
}
