package org.vatchain.modules.staking;

import java.util.ArrayList;
import java.util.List;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;

/** The SDK's errors of the codespace {@code staking} that can occur. */
public final class StakingError {
  private static final List<ErrorCode> ALL = new ArrayList<>();

  static final ErrorCode NO_VALIDATOR = of(3, "validator does not exist");
  static final ErrorCode OPERATOR_TAKEN =
      of(
          4,
          "validator already exist for this operator address; must use new validator operator address");
  public static final ErrorCode KEY_TAKEN =
      of(5, "validator already exist for this pubkey; must use new validator pubkey");
  static final ErrorCode KEY_UNSUPPORTED = of(6, "validator pubkey type is not supported");
  static final ErrorCode JAILED = of(7, "validator for this address is currently jailed");
  static final ErrorCode RATE_NEGATIVE = of(9, "commission must be positive");
  static final ErrorCode RATE_HUGE = of(10, "commission cannot be more than 100%");
  static final ErrorCode RATE_OVER_MAX = of(11, "commission cannot be more than the max rate");
  static final ErrorCode RATE_TOO_SOON =
      of(12, "commission cannot be changed more than once in 24h");
  static final ErrorCode CHANGE_NEGATIVE = of(13, "commission change rate must be positive");
  static final ErrorCode CHANGE_OVER_MAX =
      of(14, "commission change rate cannot be more than the max rate");
  static final ErrorCode RATE_TOO_FAST =
      of(15, "commission cannot be changed more than max change rate");
  static final ErrorCode SELF_DELEGATION_LOW =
      of(16, "validator's self delegation must be greater than their minimum self delegation");
  static final ErrorCode MINIMUM_DECREASED = of(17, "minimum self delegation cannot be decrease");
  static final ErrorCode NO_DELEGATION = of(19, "no delegation for (address, validator) tuple");
  static final ErrorCode TOO_FEW_SHARES = of(22, "insufficient delegation shares");
  static final ErrorCode TOO_MANY_UNBONDINGS =
      of(27, "too many unbonding delegation entries for (delegator, validator) tuple");
  static final ErrorCode SELF_REDELEGATION = of(29, "cannot redelegate to the same validator");
  static final ErrorCode TINY_REDELEGATION =
      of(30, "too few tokens to redelegate (truncates to zero tokens)");
  static final ErrorCode NO_DESTINATION = of(31, "redelegation destination validator not found");
  static final ErrorCode TRANSITIVE_REDELEGATION =
      of(
          32,
          "redelegation to this validator already in progress; first redelegation to this"
              + " validator must complete before next redelegation");
  static final ErrorCode TOO_MANY_REDELEGATIONS =
      of(33, "too many redelegation entries for (delegator, src-validator, dst-validator) tuple");
  static final ErrorCode WORTHLESS_SHARES =
      of(34, "cannot delegate to validators with invalid (zero) ex-rate");
  static final ErrorCode NO_KEY = of(39, "empty validator public key");
  static final ErrorCode RATE_UNDER_MIN = of(40, "commission cannot be less than min rate");

  private StakingError() {}

  static void addTo(Registry registry) {
    ALL.forEach(registry::errors);
  }

  private static ErrorCode of(int number, String words) {
    ErrorCode code = new ErrorCode(StakingModule.NAME, number, words);
    ALL.add(code);
    return code;
  }
}
