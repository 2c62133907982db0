package org.vatchain.modules.slashing;

import static java.util.Objects.requireNonNullElse;

import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.modules.staking.Candidates;
import org.vatchain.proto.abci.VoteInfo;
import org.vatchain.proto.slashing.Params;

/** Notes who has signed the last block, and has those punished who have been away too long. */
final class SignatureCount {
  private static final int ABSENT = 1;

  private final Penalties penalties;
  private final Context context;
  private final State state;
  private final long height;
  private final Params params;
  private final long missedMax;

  SignatureCount(Penalties penalties, Context context) {
    this.penalties = penalties;
    this.context = context;
    state = context.state();
    height = context.block().height();
    params = SlashingModule.PARAMS.get(state);
    BigInteger window = BigInteger.valueOf(params.getSignedBlocksWindow());
    missedMax =
        window
            .subtract(Dec.fromWire(params.getMinSignedPerWindow()).times(window).rounded())
            .longValueExact();
  }

  void take(List<VoteInfo> votes) {
    Map<Address, Long> before = Streaks.read(state);
    Map<Address, Long> broken = new LinkedHashMap<>(before);
    Map<Address, Long> after = new LinkedHashMap<>();
    for (VoteInfo vote : votes) {
      Optional<Candidate> validator =
          Candidates.findVoter(state, vote.getValidator().getAddress())
              .filter(found -> !found.jailed() && !found.isUnbonded());
      if (validator.isPresent()) {
        Address voter = validator.get().key().address();
        long first = requireNonNullElse(broken.remove(voter), height);
        if (count(validator.get(), voter, vote, height - first)) {
          after.put(voter, first);
        }
      }
    }
    broken.forEach(
        (voter, first) ->
            Attendance.BY_VOTER
                .get(state, voter.bytes())
                .countedMore(height - first)
                .store(state, voter));
    if (!after.equals(before)) {
      Streaks.write(state, after);
    }
  }

  /** Says whether the key's streak, which has so many blocks before this one, goes on. */
  private boolean count(Candidate validator, Address voter, VoteInfo vote, long streak) {
    Optional<Attendance> found = Attendance.find(state, voter);
    if (found.isEmpty()) {
      return false;
    }
    Attendance attendance = found.get();
    long window = params.getSignedBlocksWindow();
    boolean absent = vote.getBlockIdFlag() == ABSENT;
    if ((absent || attendance.missed() > 0)
        && MissedBlocks.of(voter).set(state, (attendance.counted() + streak) % window, absent)) {
      attendance = attendance.missedMore(absent ? 1 : -1);
      attendance.store(state, voter);
    }
    if (absent) {
      String name = voter.toString(ConsensusKey.KIND);
      context
          .events()
          .emit(
              "liveness", "address", name, "missed_blocks", attendance.missed(), "height", height);
    }
    if (height > attendance.startHeight() + window && attendance.missed() > missedMax) {
      penalties.forDowntime(context, validator, attendance, vote.getValidator().getPower());
      return false;
    }
    return true;
  }
}
