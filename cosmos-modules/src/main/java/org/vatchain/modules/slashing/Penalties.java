package org.vatchain.modules.slashing;

import com.google.protobuf.util.Durations;
import java.math.BigInteger;
import java.util.Optional;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.modules.staking.Staking;
import org.vatchain.proto.slashing.Params;

/** What a validator suffers for being away, and for signing twice. */
public record Penalties(Staking staking) {

  /** The stake at the end of block H gives the power at H + 2, and the SDK counts from H + 1. */
  private static final int POWER_DELAY_BLOCKS = 1;

  /** Slashes, jails and tombstones. Says whether it did, which it does once for any key. */
  public boolean forDoubleSign(Context context, Candidate validator, long height, long power) {
    State state = context.state();
    Address voter = validator.key().address();
    Optional<Attendance> attendance = Attendance.find(state, voter);
    if (validator.isUnbonded() || attendance.isEmpty() || attendance.get().tombstoned()) {
      return false;
    }
    Dec fraction = Dec.fromWire(SlashingModule.PARAMS.get(state).getSlashFractionDoubleSign());
    BigInteger burned =
        staking.slash(context, validator, height - POWER_DELAY_BLOCKS, power, fraction);
    String name = voter.toString(ConsensusKey.KIND);
    context
        .events()
        .emit(
            "slash",
            "address",
            name,
            "power",
            power,
            "reason",
            "double_sign",
            "burned_coins",
            burned);
    if (!validator.jailed()) {
      staking.setJailed(state, validator.operator(), true);
      context.events().emit("slash", "jailed", name);
    }
    attendance.get().buried().store(state, voter);
    return true;
  }

  /** Slashes and jails. The key's count then begins anew. */
  void forDowntime(Context context, Candidate validator, Attendance attendance, long power) {
    State state = context.state();
    Params params = SlashingModule.PARAMS.get(state);
    long votedOn = context.block().height() - 1;
    Dec fraction = Dec.fromWire(params.getSlashFractionDowntime());
    BigInteger burned =
        staking.slash(context, validator, votedOn - POWER_DELAY_BLOCKS, power, fraction);
    staking.setJailed(state, validator.operator(), true);
    Address voter = validator.key().address();
    MissedBlocks.of(voter).clear(state);
    attendance
        .jailedUntil(
            context.block().timeMillis() + Durations.toMillis(params.getDowntimeJailDuration()))
        .store(state, voter);
    String name = voter.toString(ConsensusKey.KIND);
    context
        .events()
        .emit(
            "slash",
            "address",
            name,
            "power",
            power,
            "reason",
            "missing_signature",
            "jailed",
            name,
            "burned_coins",
            burned);
  }
}
