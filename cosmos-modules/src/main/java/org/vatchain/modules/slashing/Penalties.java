package org.vatchain.modules.slashing;

import com.google.protobuf.util.Durations;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.modules.staking.Candidates;
import org.vatchain.modules.staking.Staking;
import org.vatchain.proto.abci.VoteInfo;
import org.vatchain.proto.slashing.Params;

/** What a validator suffers for being away, and for signing twice. */
public record Penalties(Staking staking) {
  private static final int ABSENT = 1;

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

  void takeAttendance(Context context, List<VoteInfo> votes) {
    Params params = SlashingModule.PARAMS.get(context.state());
    BigInteger window = BigInteger.valueOf(params.getSignedBlocksWindow());
    long missedMax =
        window
            .subtract(Dec.fromWire(params.getMinSignedPerWindow()).times(window).rounded())
            .longValueExact();
    for (VoteInfo vote : votes) {
      Candidates.findVoter(context.state(), vote.getValidator().getAddress())
          .filter(validator -> !validator.jailed() && !validator.isUnbonded())
          .ifPresent(validator -> count(context, validator, vote, params, missedMax));
    }
  }

  private void count(
      Context context, Candidate validator, VoteInfo vote, Params params, long missedMax) {
    State state = context.state();
    Address voter = validator.key().address();
    Optional<Attendance> found = Attendance.find(state, voter);
    if (found.isEmpty()) {
      return;
    }
    long height = context.block().height();
    long window = params.getSignedBlocksWindow();
    boolean absent = vote.getBlockIdFlag() == ABSENT;
    long missed = found.get().missed();
    if ((absent || missed > 0)
        && MissedBlocks.of(voter).set(state, found.get().counted() % window, absent)) {
      missed += absent ? 1 : -1;
    }
    if (absent) {
      context
          .events()
          .emit(
              "liveness",
              "address",
              voter.toString(ConsensusKey.KIND),
              "missed_blocks",
              missed,
              "height",
              height);
    }
    Attendance attendance = found.get().afterBlock(missed);
    if (height > attendance.startHeight() + window && missed > missedMax) {
      forDowntime(context, validator, vote.getValidator().getPower(), params);
      MissedBlocks.of(voter).clear(state);
      attendance =
          attendance.jailedUntil(
              context.block().timeMillis() + Durations.toMillis(params.getDowntimeJailDuration()));
    }
    attendance.store(state, voter);
  }

  private void forDowntime(Context context, Candidate validator, long power, Params params) {
    long votedOn = context.block().height() - 1;
    Dec fraction = Dec.fromWire(params.getSlashFractionDowntime());
    BigInteger burned =
        staking.slash(context, validator, votedOn - POWER_DELAY_BLOCKS, power, fraction);
    staking.setJailed(context.state(), validator.operator(), true);
    String name = validator.key().address().toString(ConsensusKey.KIND);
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
