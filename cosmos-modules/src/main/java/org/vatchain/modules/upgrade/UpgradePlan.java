package org.vatchain.modules.upgrade;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.proto.upgrade.Plan;

/**
 * That from a height on, another release is to run the chain.
 *
 * @param name the one that this release answers to
 * @param info for operators and their tools, such as where to get it
 */
public record UpgradePlan(String name, long height, String info) {
  /** The zero of Go's time, by which the SDK says that a plan has none. */
  public static final Timestamp NO_TIME = Timestamps.MIN_VALUE;

  private static final int NAME_CHARS_MAX = 140;
  private static final int INFO_CHARS_MAX = 10_000;

  static UpgradePlan fromProto(Plan plan) {
    require(!plan.hasTime() || plan.getTime().equals(NO_TIME), "a plan has a height, and no time");
    require(!plan.hasUpgradedClientState(), "a plan has no upgraded client state");
    require(!plan.getName().isEmpty(), "name cannot be empty");
    require(
        plan.getName().length() <= NAME_CHARS_MAX,
        "the name is over " + NAME_CHARS_MAX + " characters");
    require(
        plan.getInfo().length() <= INFO_CHARS_MAX,
        "the info is over " + INFO_CHARS_MAX + " characters");
    require(plan.getHeight() > 0, "height must be greater than 0");
    return new UpgradePlan(plan.getName(), plan.getHeight(), plan.getInfo());
  }

  Plan toProto() {
    return Plan.newBuilder().setName(name).setTime(NO_TIME).setHeight(height).setInfo(info).build();
  }

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw ErrorCode.INVALID_REQUEST.because(otherwise);
    }
  }
}
