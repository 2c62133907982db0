package org.vatchain.modules.upgrade;

import com.google.protobuf.util.Timestamps;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;

/** A plan is due, and this is not the release that it names. The block must not run. */
public final class UpgradeNeeded extends BadInput {
  private static final long serialVersionUID = 1;

  private final transient UpgradePlan plan;

  /** Operators' tools look for the Cosmos SDK's words. */
  UpgradeNeeded(UpgradePlan plan) {
    super(
        "UPGRADE \"%s\" NEEDED at height: %s: start that release on this home%s"
            .formatted(
                Text.escape(plan.name()),
                plan.height(),
                plan.info().isEmpty() ? "" : "; " + Text.escape(plan.info())));
    this.plan = plan;
  }

  /** The plan, at the height that it stopped, as Cosmovisor reads it from upgrade-info.json. */
  public String upgradeInfo() {
    return Json.object()
        .put("name", plan.name())
        .put("time", Timestamps.toString(UpgradePlan.NO_TIME))
        .put("height", plan.height())
        .put("info", plan.info())
        .toString();
  }
}
