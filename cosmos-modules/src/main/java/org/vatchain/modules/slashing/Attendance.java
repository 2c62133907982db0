package org.vatchain.modules.slashing;

import com.google.protobuf.util.Timestamps;
import java.util.Optional;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.modules.staking.StakingError;
import org.vatchain.modules.staking.StakingHooks;
import org.vatchain.proto.slashing.ValidatorSigningInfo;

/**
 * How one consensus key has signed. It outlives its validator, so a tombstone does too.
 *
 * @param counted the blocks that it should have signed, since it was first bonded or last jailed,
 *     without its present {@linkplain Streaks streak}
 * @param missed of those in the window
 */
public record Attendance(
    long startHeight, long counted, long missed, long jailedUntilMillis, boolean tombstoned) {
  static final StoreKey STORE = new StoreKey("slashing", 27);

  /** By consensus address. */
  static final StoreMap<Attendance> BY_VOTER = StoreMap.of(STORE, "signing/", Attendance.class);

  public static final StakingHooks HOOKS =
      new StakingHooks() {
        /** A key is slashed for a double sign only once. A genesis may list the one that was. */
        @Override
        public void created(Context context, Candidate validator) {
          StakingError.KEY_TAKEN.refuseIf(
              !validator.jailed()
                  && find(context.state(), validator.key().address())
                      .filter(Attendance::tombstoned)
                      .isPresent(),
              "it signed twice, and is jailed for ever");
        }

        /** Gives it a whole window of grace. */
        @Override
        public void bonded(Context context, Candidate validator) {
          Address voter = validator.key().address();
          Attendance was = find(context.state(), voter).orElse(new Attendance(0, 0, 0, 0, false));
          new Attendance(
                  context.block().height(),
                  was.counted,
                  was.missed,
                  was.jailedUntilMillis,
                  was.tombstoned)
              .store(context.state(), voter);
        }
      };

  /** The last second of the year 9999. */
  private static final long FOR_EVER_MILLIS = 253_402_300_799_000L;

  static Optional<Attendance> find(StateView state, Address voter) {
    return BY_VOTER.find(state, voter.bytes());
  }

  void store(State state, Address voter) {
    BY_VOTER.put(state, voter.bytes(), this);
  }

  Attendance countedMore(long blocks) {
    return new Attendance(startHeight, counted + blocks, missed, jailedUntilMillis, tombstoned);
  }

  Attendance missedMore(long blocks) {
    return new Attendance(startHeight, counted, missed + blocks, jailedUntilMillis, tombstoned);
  }

  Attendance jailedUntil(long millis) {
    return new Attendance(startHeight, 0, 0, millis, tombstoned);
  }

  Attendance buried() {
    return new Attendance(startHeight, counted, missed, FOR_EVER_MILLIS, true);
  }

  ValidatorSigningInfo toProto(Address voter) {
    return ValidatorSigningInfo.newBuilder()
        .setAddress(voter.toString(ConsensusKey.KIND))
        .setStartHeight(startHeight)
        .setIndexOffset(counted)
        .setJailedUntil(Timestamps.fromMillis(jailedUntilMillis))
        .setTombstoned(tombstoned)
        .setMissedBlocksCounter(missed)
        .build();
  }
}
