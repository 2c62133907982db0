package org.vatchain.modules.staking;

import com.google.protobuf.util.Durations;
import java.math.BigInteger;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.authority.ModuleParams;
import org.vatchain.modules.authority.Validators;
import org.vatchain.proto.staking.Params;

/** Staking's parameters. */
final class StakingParams {
  static final ModuleParams<Params> STORED =
      ModuleParams.of(Candidates.STORE, StakingParams::defaults, StakingParams::check);

  /** All of a pair's entries are one record. */
  private static final int ENTRIES_MAX = 100;

  private StakingParams() {}

  static String denom(StateView state) {
    return STORED.get(state).getBondDenom();
  }

  static Coins coins(StateView state, BigInteger tokens) {
    return Coins.of(denom(state), tokens);
  }

  /** When stake that begins to unbond in this block is free. */
  static long unbondedAtMillis(Context context) {
    return context.block().timeMillis()
        + Durations.toMillis(STORED.get(context.state()).getUnbondingTime());
  }

  private static Params defaults(String denom) {
    return Params.newBuilder()
        .setUnbondingTime(Durations.fromDays(21))
        .setMaxValidators(StakingModule.VALIDATORS_DEFAULT)
        .setMaxEntries(7)
        .setHistoricalEntries(10_000)
        .setBondDenom(denom)
        .setMinCommissionRate(Dec.ZERO.toWire())
        .build();
  }

  private static void check(Params params) {
    ModuleParams.checkDuration("unbonding_time", params.getUnbondingTime());
    ModuleParams.checkRange("max_validators", params.getMaxValidators(), Validators.COUNT_MAX);
    ModuleParams.checkRange("max_entries", params.getMaxEntries(), ENTRIES_MAX);
    Coins.checkDenom(params.getBondDenom());
    ModuleParams.checkFraction("min_commission_rate", params.getMinCommissionRate());
  }
}
