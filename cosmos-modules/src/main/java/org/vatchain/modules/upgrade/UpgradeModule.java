package org.vatchain.modules.upgrade;

import java.util.List;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.BlockInfo;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.modules.authority.Authority;
import org.vatchain.proto.upgrade.MsgCancelUpgrade;
import org.vatchain.proto.upgrade.MsgCancelUpgradeResponse;
import org.vatchain.proto.upgrade.MsgSoftwareUpgrade;
import org.vatchain.proto.upgrade.MsgSoftwareUpgradeResponse;

/**
 * Stops the chain for the release that a plan names. It comes first in the list, so that nothing
 * runs in a block which is not this release's.
 */
public record UpgradeModule(Authority authority, Self self) implements AppModule {
  private static final String NAME = "upgrade";

  private static final ErrorCode INVALID_SIGNER =
      new ErrorCode(NAME, 6, "expected authority account as only signer for proposal message");

  /**
   * What this node is.
   *
   * @param planName the plan that its release answers to
   * @param skippedHeights where all operators have agreed to drop a plan that cannot be met
   */
  public record Self(String planName, List<Long> skippedHeights) {}

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<StoreKey> stores() {
    return List.of(Upgrades.STORE);
  }

  @Override
  public void register(Registry registry) {
    registry.errors(INVALID_SIGNER);
    registry.message(
        MessageType.of(
            MsgSoftwareUpgrade.getDefaultInstance(),
            "cosmos-sdk/MsgSoftwareUpgrade",
            "authority",
            this::schedule));
    registry.message(
        MessageType.of(
            MsgCancelUpgrade.getDefaultInstance(),
            "cosmos-sdk/MsgCancelUpgrade",
            "authority",
            this::cancel));
    UpgradeQueries.addTo(registry.queries(), authority, registry.moduleNames());
  }

  /** An upgrade that had no plan is recorded as if it had. */
  @Override
  public void migrate(Context context, long fromVersion) {
    Upgrades.APPLIED.put(context.state(), Bytes.of(self.planName()), context.block().height());
    if (Upgrades.plan(context.state()).filter(this::isOwn).isPresent()) {
      Upgrades.PLAN.remove(context.state());
    }
  }

  @Override
  public void beginBlock(Context context, BlockInfo block) {
    long height = context.block().height();
    UpgradePlan plan = Upgrades.plan(context.state()).orElse(null);
    if (plan == null || plan.height() > height) {
      return;
    } else if (isOwn(plan)) {
      Upgrades.APPLIED.put(context.state(), Bytes.of(plan.name()), height);
    } else if (!self.skippedHeights().contains(height)) {
      throw new UpgradeNeeded(plan);
    }
    Upgrades.PLAN.remove(context.state());
  }

  private boolean isOwn(UpgradePlan plan) {
    return plan.name().equals(self.planName());
  }

  /** It replaces any plan before it. */
  private MsgSoftwareUpgradeResponse schedule(MsgSoftwareUpgrade message, MessageContext context) {
    requireAuthority(context);
    UpgradePlan plan = UpgradePlan.fromProto(message.getPlan());
    UpgradePlan.require(
        plan.height() > context.block().height(), "upgrade cannot be scheduled in the past");
    UpgradePlan.require(
        Upgrades.appliedHeight(context.state(), plan.name()) == 0,
        "upgrade with name " + Text.escape(plan.name()) + " has already been completed");
    Upgrades.PLAN.set(context.state(), plan);
    return MsgSoftwareUpgradeResponse.getDefaultInstance();
  }

  private MsgCancelUpgradeResponse cancel(MsgCancelUpgrade message, MessageContext context) {
    requireAuthority(context);
    Upgrades.PLAN.remove(context.state());
    return MsgCancelUpgradeResponse.getDefaultInstance();
  }

  private void requireAuthority(MessageContext context) {
    if (!authority.hasSigned(context)) {
      throw INVALID_SIGNER.because(
          "expected " + authority.address(context.state()) + " got " + context.signer());
    }
  }
}
