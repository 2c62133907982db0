package org.vatchain.app.swingset;

import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.kernel.api.Action;
import org.vatchain.modules.authority.Authority;
import org.vatchain.modules.authority.AuthorityModule;
import org.vatchain.modules.bank.Bank;
import org.vatchain.proto.v1.MsgUninstallBundle;
import org.vatchain.proto.v1.MsgUninstallBundleResponse;
import org.vatchain.proto.v1.MsgUpdateParams;
import org.vatchain.proto.v1.MsgUpdateParamsResponse;

/** The messages by which the authority sets the terms for all vats, and frees a bundle. */
record AuthorityMessages(Authority authority) {
  private static final long ACTION_GAS_MAX = Transaction.GAS_MAX / 5;

  void addTo(Registry registry) {
    registry.message(
        AuthorityModule.NAME,
        MessageType.of(
            MsgUpdateParams.getDefaultInstance(),
            "vatchain/UpdateParams",
            "authority",
            this::updateParams));
    registry.message(
        MessageType.of(
            MsgUninstallBundle.getDefaultInstance(),
            "vatchain/UninstallBundle",
            "authority",
            this::uninstall));
  }

  private MsgUninstallBundleResponse uninstall(MsgUninstallBundle message, MessageContext context) {
    authority.require(context, "uninstall a bundle");
    String id = message.getBundleId();
    if (Mirror.BUNDLES.find(context.state(), Bytes.of(id)).isEmpty()) {
      throw ErrorCode.NOT_FOUND.because("no bundle has the id " + Text.quote(id));
    }
    Outcomes.queue(
        context, "", new Action.UninstallBundle(context.id(), id), new Outcomes.Duty.None());
    return MsgUninstallBundleResponse.getDefaultInstance();
  }

  private MsgUpdateParamsResponse updateParams(MsgUpdateParams message, MessageContext context) {
    authority.require(context, "change the parameters");
    SwingsetParams former = SwingsetParams.CURRENT.get(context.state());
    SwingsetParams params =
        ErrorCode.INVALID_REQUEST.unlessValid("params", () -> former.after(message));
    requireAffordable(params, context.state());
    SwingsetParams.CURRENT.set(context.state(), params);
    context.post(new Action.SetParams(Pace.kernelParams(context.state())));
    Billing.postRent(context, params);
    return MsgUpdateParamsResponse.getDefaultInstance();
  }

  /** Refuses a price of vat work that would block every call. */
  private static void requireAffordable(SwingsetParams params, StateView state) {
    if (params.actionGas() > ACTION_GAS_MAX) {
      throw ErrorCode.INVALID_REQUEST.because(
          "action_gas is at most " + ACTION_GAS_MAX + ", or a transaction could not hold a bundle");
    }
    for (String denom : Coins.parse(params.actionFee()).amounts().keySet()) {
      if (Bank.SUPPLY.find(state, Bytes.of(denom)).isEmpty()) {
        throw ErrorCode.INVALID_REQUEST.because(
            "nobody could pay an action_fee in " + denom + ", which has no supply");
      }
    }
  }
}
