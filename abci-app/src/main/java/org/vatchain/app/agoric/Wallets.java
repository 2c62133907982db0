package org.vatchain.app.agoric;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import java.math.BigInteger;
import java.util.List;
import org.vatchain.app.bridge.Bridge;
import org.vatchain.app.swingset.Outcomes;
import org.vatchain.app.swingset.Prices;
import org.vatchain.app.swingset.SwingsetModule;
import org.vatchain.app.vbank.VbankModule;
import org.vatchain.app.vstorage.StoragePath;
import org.vatchain.app.vstorage.Vstorage;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.kernel.api.Action;
import org.vatchain.modules.bank.Bank;
import org.vatchain.proto.swingset.MsgProvision;
import org.vatchain.proto.swingset.MsgProvisionResponse;
import org.vatchain.proto.swingset.MsgWalletAction;
import org.vatchain.proto.swingset.MsgWalletActionResponse;
import org.vatchain.proto.swingset.MsgWalletSpendAction;
import org.vatchain.proto.swingset.MsgWalletSpendActionResponse;
import org.vatchain.worker.passable.ArgumentLimits;

/** The messages that make smart wallets, and give them actions. */
public record Wallets(Bank bank) {
  public static final String SMART_WALLET = "SMART_WALLET";

  /**
   * The price of a wallet, in actions. It is worth more than the coins that the wallet is given.
   */
  static final long PROVISION_ACTIONS = 1000;

  /** What the pool gives a new wallet, unless its committee has changed that. */
  private static final BigInteger FIRST_IST = BigInteger.valueOf(250_000);

  /** Agoric's port {@code provision} only forwards to this one, and drops its errors. */
  private static final String PROVISION_PORT = "provisionWallet";

  private static final int NICKNAME_CHARS_MAX = 100;

  /** By address, the id of the action that last set about making its wallet. */
  private static final StoreMap<String> PROVISIONINGS =
      StoreMap.of(Bridge.STORE, "provisioning/", String.class);

  void addTo(Registry registry) {
    registry.message(
        SwingsetModule.NAME,
        MessageType.of(
            MsgWalletSpendAction.getDefaultInstance(),
            "swingset/WalletSpendAction",
            "owner",
            (message, context) -> {
              act(context, "WALLET_SPEND_ACTION", "spendAction", message.getSpendAction());
              return MsgWalletSpendActionResponse.getDefaultInstance();
            }));
    registry.message(
        SwingsetModule.NAME,
        MessageType.of(
            MsgWalletAction.getDefaultInstance(),
            "swingset/WalletAction",
            "owner",
            (message, context) -> {
              act(context, "WALLET_ACTION", "action", message.getAction());
              return MsgWalletActionResponse.getDefaultInstance();
            }));
    registry.message(
        SwingsetModule.NAME,
        MessageType.of(
                MsgProvision.getDefaultInstance(),
                "swingset/Provision",
                "submitter",
                this::provision)
            .inCamelCase()
            .alwaysSigning("nickname", "power_flags"));
  }

  private void act(MessageContext context, String type, String field, String capData) {
    ErrorCode.INVALID_REQUEST.unlessValid(field, () -> checkCapData(capData));
    Address owner = context.signer();
    if (!isProvisioned(context.state(), owner)) {
      ByteString bytes = owner.toByteString();
      context.dispatch(
          MsgProvision.newBuilder()
              .setAddress(bytes)
              .setSubmitter(bytes)
              .addPowerFlags(SMART_WALLET)
              .build());
    }
    ObjectNode action =
        Bridge.action(type, context.block()).put("owner", owner.toString()).put(field, capData);
    Action.Precedence precedence =
        Vstorage.exists(context.state(), priorityOf(owner))
            ? Action.Precedence.URGENT
            : Action.Precedence.ORDINARY;
    Outcomes.queue(
        context,
        "",
        new Action.Bridged(context.id(), owner.toString(), precedence, "wallet", action.toString()),
        new Outcomes.Duty.None());
  }

  /** It blocks its address's line, or a first offer would find no wallet. */
  private MsgProvisionResponse provision(MsgProvision message, MessageContext context) {
    State state = context.state();
    AgoricModule.requireStack(state);
    Address address =
        ErrorCode.INVALID_ADDRESS.unlessValid("address", () -> Address.of(message.getAddress()));
    check(message, address, context);
    Coins price = Prices.of(state).of(PROVISION_ACTIONS);
    try {
      bank.move(context, context.signer(), Outcomes.ESCROW, price);
    } catch (SdkError refused) {
      throw refused.code().equals(ErrorCode.INSUFFICIENT_FUNDS)
          ? ErrorCode.INSUFFICIENT_FUNDS.because("a new smart wallet costs " + price)
          : refused;
    }
    PROVISIONINGS.put(state, address.bytes(), context.id());
    ObjectNode action =
        Bridge.action("PLEASE_PROVISION", context.block())
            .put("nickname", message.getNickname())
            .put("address", address.toString())
            .put("submitter", context.signer().toString());
    action.putArray("powerFlags").add(SMART_WALLET);
    Outcomes.queue(
        context,
        "",
        new Action.Bridged(
            context.id(),
            address.toString(),
            Action.Precedence.BLOCKING,
            PROVISION_PORT,
            action.toString()),
        new Outcomes.Duty.Price(context.signer(), VbankModule.RESERVE, price.toString()));
    return MsgProvisionResponse.getDefaultInstance();
  }

  private void check(MsgProvision message, Address address, Context context) {
    State state = context.state();
    if (!message.getPowerFlagsList().equals(List.of(SMART_WALLET))) {
      throw ErrorCode.INVALID_REQUEST.because("power_flags must be " + SMART_WALLET + " alone");
    } else if (message.getNickname().length() > NICKNAME_CHARS_MAX) {
      throw ErrorCode.INVALID_REQUEST.because(
          "the nickname is over " + NICKNAME_CHARS_MAX + " characters");
    } else if (context.isBlocked(address)) {
      throw ErrorCode.UNAUTHORIZED.because(address + " is not allowed to receive funds");
    } else if (isProvisioned(state, address)) {
      throw ErrorCode.INVALID_REQUEST.because(address + " has a smart wallet already");
    } else if (bank.balance(state, VbankModule.PROVISION, AgoricModule.IST).compareTo(FIRST_IST)
        < 0) {
      throw ErrorCode.INSUFFICIENT_FUNDS.because(
          "no wallet can be made until someone sends uist to the provision pool, "
              + VbankModule.PROVISION);
    }
  }

  /** The node by which the stack lets an address go ahead of the others, as it does its oracles. */
  static StoragePath priorityOf(Address address) {
    return StoragePath.parse("highPrioritySenders." + address);
  }

  /** A wallet that is on its way counts, and so does one that has yet to publish anything. */
  private static boolean isProvisioned(StateView state, Address owner) {
    return Vstorage.exists(state, StoragePath.parse("published.wallet." + owner))
        || PROVISIONINGS
            .find(state, owner.bytes())
            .flatMap(id -> Outcomes.BY_ACTION.find(state, Bytes.of(id)))
            .filter(outcome -> outcome.settlement() == null || outcome.settlement().fulfilled())
            .isPresent();
  }

  /** The body is JSON within JSON, and each has the limits of a call's arguments. */
  private static JsonNode checkCapData(String text) {
    JsonNode capData = ArgumentLimits.parse(text);
    if (!capData.path("body").isTextual() || !capData.path("slots").isArray()) {
      throw new BadInput("it must be capdata, with a body and slots");
    }
    String body = capData.get("body").asText();
    return Fields.within("body", () -> ArgumentLimits.parse(body.replaceFirst("^#", "")));
  }
}
