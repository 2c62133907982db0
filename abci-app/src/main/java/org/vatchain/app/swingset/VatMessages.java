package org.vatchain.app.swingset;

import java.util.Optional;
import org.vatchain.app.bridge.Bridge;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.BlockMeter;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.modules.authority.Authority;
import org.vatchain.modules.bank.Bank;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.MsgCallResponse;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.MsgDeployResponse;
import org.vatchain.proto.v1.MsgDropHistory;
import org.vatchain.proto.v1.MsgDropHistoryResponse;
import org.vatchain.proto.v1.MsgTerminate;
import org.vatchain.proto.v1.MsgTerminateResponse;
import org.vatchain.proto.v1.MsgUpgrade;
import org.vatchain.proto.v1.MsgUpgradeResponse;
import org.vatchain.worker.protocol.VatId;

/** The messages that call, deploy, upgrade and end vats. */
record VatMessages(Bank bank, Authority authority) {

  private static final int REASON_CHARS_MAX = 1000;

  /** Every node makes a store for each in that very block, however little its start may cost. */
  static final BlockMeter.Quota DEPLOYMENTS = new BlockMeter.Quota("deployments", 20);

  void addTo(Registry registry) {
    registry.message(
        MessageType.of(MsgCall.getDefaultInstance(), "vatchain/Call", "sender", this::call));
    registry.message(
        MessageType.of(MsgDeploy.getDefaultInstance(), "vatchain/Deploy", "sender", this::deploy));
    registry.message(
        MessageType.of(
            MsgUpgrade.getDefaultInstance(), "vatchain/Upgrade", "sender", this::upgrade));
    registry.message(
        MessageType.of(
            MsgTerminate.getDefaultInstance(), "vatchain/Terminate", "sender", this::terminate));
    registry.message(
        MessageType.of(
            MsgDropHistory.getDefaultInstance(),
            "vatchain/DropHistory",
            "sender",
            this::dropHistory));
  }

  private MsgCallResponse call(MsgCall message, MessageContext context) {
    CheckedCall call = CheckedCall.of(message, context.state());
    Billing.requireAwake(context.state(), call.vat());
    bank.move(context, context.signer(), Outcomes.ESCROW, call.funds());
    context.post(new Purchases.Buyer(context.id(), false));
    Outcomes.queue(
        context,
        call.vat(),
        call.toAction(context.id(), context.signer().toString(), context.block()),
        call.funds().isEmpty()
            ? new Outcomes.Duty.None()
            : new Outcomes.Duty.Escrowed(context.signer(), call.vat(), call.funds().toString()));
    context.events().emit("vat_call", "vat", call.vat(), "method", call.method());
    return MsgCallResponse.getDefaultInstance();
  }

  private MsgDeployResponse deploy(MsgDeploy message, MessageContext context) {
    new Deployers(authority).require(context, "deploy a vat");
    if (message.getCritical()) {
      authority.require(context, "deploy a critical vat");
    }
    String name = message.getName();
    Code code = code(message.getBundleId(), message.getJava(), context);
    String parameters = MessageFields.json("parameters", message.getParameters(), Json.object());
    ErrorCode.INVALID_REQUEST.unlessValid("name", () -> VatSpec.checkName(name));
    VatSpec vat =
        new VatSpec(name, code, parameters, true, message.getCritical(), !message.getNoHistory());
    Address deployer = authority.hasSigned(context) ? null : context.signer();
    if (deployer != null) {
      context.blockMeter().draw(DEPLOYMENTS, 1);
    }
    if (Bridge.hasClaimed(context.state(), name)) {
      throw ErrorCode.UNAUTHORIZED.because("Agoric's stack publishes under the name " + name);
    }
    VatName.reserve(context.state(), name, deployer);
    chargeForStart(context);
    Outcomes.queue(
        context,
        name,
        new Action.Deploy(context.id(), vat),
        new Outcomes.Duty.SettleName(name, deployer));
    context.events().emit("vat_deploy", "vat", name);
    return MsgDeployResponse.getDefaultInstance();
  }

  private MsgUpgradeResponse upgrade(MsgUpgrade message, MessageContext context) {
    new Deployers(authority).require(context, "upgrade a vat");
    String vat = target(message.getVat(), context, "upgrade");
    Code code = code(message.getBundleId(), message.getJava(), context);
    String parameters =
        message.getParameters().isEmpty()
            ? ""
            : MessageFields.json("parameters", message.getParameters(), Json.object());
    Action.UpgradeStyle style =
        switch (message.getStyle()) {
          case UPGRADE_STYLE_DURABLE -> Action.UpgradeStyle.DURABLE;
          case UPGRADE_STYLE_REPLAY -> Action.UpgradeStyle.REPLAY;
          case UPGRADE_STYLE_REPLAY_DRY_RUN -> Action.UpgradeStyle.REPLAY_DRY_RUN;
          case UNRECOGNIZED -> throw ErrorCode.INVALID_REQUEST.because("unknown upgrade style");
        };
    Outcomes.queue(
        context,
        message.getVat(),
        new Action.Upgrade(context.id(), vat, code, parameters, style),
        new Outcomes.Duty.None());
    chargeForStart(context);
    context.events().emit("vat_upgrade", "vat", message.getVat());
    return MsgUpgradeResponse.getDefaultInstance();
  }

  private MsgTerminateResponse terminate(MsgTerminate message, MessageContext context) {
    String vat =
        billedToSigner(message.getVat(), context)
            .orElseGet(() -> target(message.getVat(), context, "end"));
    if (message.getReason().length() > REASON_CHARS_MAX) {
      throw ErrorCode.INVALID_REQUEST.because(
          "the reason is over " + REASON_CHARS_MAX + " characters");
    }
    String reason =
        message.getReason().isEmpty() ? "ended by " + context.signer() : message.getReason();
    Outcomes.queue(
        context,
        message.getVat(),
        new Action.Terminate(context.id(), vat, reason),
        new Outcomes.Duty.None());
    context.events().emit("vat_terminate", "vat", message.getVat());
    return MsgTerminateResponse.getDefaultInstance();
  }

  private MsgDropHistoryResponse dropHistory(MsgDropHistory message, MessageContext context) {
    String vat = target(message.getVat(), context, "drop the history of");
    Outcomes.queue(
        context,
        message.getVat(),
        new Action.DropHistory(context.id(), vat),
        new Outcomes.Duty.None());
    return MsgDropHistoryResponse.getDefaultInstance();
  }

  /**
   * How to name a vat that the signer controls. An owner's action names it by id, so that it cannot
   * reach a later vat that the authority starts under the same name.
   */
  private String target(String nameOrId, MessageContext context, String verb) {
    Optional<Report.VatChanged> vat =
        Mirror.findVat(context.state(), MessageFields.name("vat", nameOrId));
    Optional<VatId> owned =
        vat.flatMap(
            living ->
                VatName.find(context.state(), living.name())
                    .filter(held -> context.signer().equals(held.owner()))
                    .map(VatName::vat)
                    .filter(living.id()::equals));
    if (owned.isPresent()) {
      return owned.get().toString();
    }
    authority.require(context, verb + " a vat that it did not deploy");
    return nameOrId;
  }

  /**
   * The id of a vat whose bills go to a name of the signer's, who can so end a child that was lost.
   */
  private static Optional<String> billedToSigner(String nameOrId, MessageContext context) {
    return VatId.parse(nameOrId)
        .map(VatId::toString)
        .filter(
            id ->
                Billing.payerOf(context.state(), id)
                    .flatMap(payer -> VatName.find(context.state(), payer))
                    .filter(name -> context.signer().equals(name.owner()))
                    .isPresent());
  }

  /** The authority's vats are exempt from bills, and so are all on a chain that takes no fee. */
  private void chargeForStart(MessageContext context) {
    if (!authority.hasSigned(context) && !Prices.of(context.state()).isFree()) {
      context.post(new Purchases.Buyer(context.id(), true));
    }
  }

  private Code code(String bundleId, String java, MessageContext context) {
    if (bundleId.isEmpty() == java.isEmpty()) {
      throw ErrorCode.INVALID_REQUEST.because("give exactly one of bundle_id and java");
    } else if (java.isEmpty()) {
      return new Code.JavaScript(MessageFields.name("bundle_id", bundleId));
    }
    // Java vats are trusted: no meter stops them.
    authority.require(context, "run a Java vat");
    return new Code.Java(MessageFields.name("java", java));
  }
}
