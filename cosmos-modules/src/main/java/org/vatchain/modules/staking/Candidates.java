package org.vatchain.modules.staking;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.proto.staking.BondStatus;
import org.vatchain.proto.staking.Description;
import org.vatchain.proto.staking.Validator;

/** The validators that have been created, with the indexes that keep a block from reading all. */
public final class Candidates {
  static final StoreKey STORE = new StoreKey("staking", 25);

  /** By operator. */
  static final StoreMap<Candidate> ALL = StoreMap.of(STORE, "validator/", Candidate.class);

  /** By operator. Apart, since every delegation rewrites the validator, and pays for its bytes. */
  private static final StoreMap<Description> DESCRIPTIONS =
      StoreMap.ofProto(STORE, "description/", Description.getDefaultInstance());

  /** The operator, by consensus address. */
  private static final StoreMap<Address> BY_VOTER = StoreMap.of(STORE, "voter/", Address.class);

  /** By status, and then operator. */
  private static final StoreMap<Boolean> BY_STATUS = StoreMap.of(STORE, "status/", Boolean.class);

  /** Those that are not jailed, by {@link #rankOf}. */
  private static final StoreMap<Boolean> RANKING = StoreMap.of(STORE, "rank/", Boolean.class);

  private static final int RANK_BYTES = Long.BYTES + 1;

  private Candidates() {}

  public static Optional<Candidate> find(StateView state, Address operator) {
    return ALL.find(state, operator.bytes());
  }

  /** Refuses an operator that has no validator. */
  public static Candidate get(StateView state, Address operator) {
    return find(state, operator)
        .orElseThrow(() -> StakingError.NO_VALIDATOR.because(operator + " operates none"));
  }

  /** By the address of its consensus key. */
  public static Optional<Candidate> findVoter(StateView state, Bytes address) {
    return BY_VOTER.find(state, address).flatMap(operator -> find(state, operator));
  }

  public static Optional<Candidate> findVoter(StateView state, ByteString address) {
    return findVoter(state, Bytes.wrap(address.toByteArray()));
  }

  public static List<Candidate> all(StateView state) {
    return ALL.all(state);
  }

  static StoreMap<Boolean> withStatus(BondStatus status) {
    return BY_STATUS.under(Bytes.wrap(new byte[] {(byte) status.getNumber()}));
  }

  /** The first ranks. They differ whenever the order or a power does. */
  static List<Bytes> topRanks(StateView state, int limit) {
    return RANKING.ids(state, limit);
  }

  static List<Candidate> atRanks(StateView state, List<Bytes> ranks) {
    return ranks.stream().map(rank -> ALL.get(state, rank.skip(RANK_BYTES))).toList();
  }

  /**
   * Those that have a seat and are not jailed, by rank, even if others have just outranked them.
   */
  static List<Candidate> bonded(StateView state) {
    SortedMap<Bytes, Candidate> byRank = new TreeMap<>();
    for (Bytes operator : withStatus(BondStatus.BOND_STATUS_BONDED).allIds(state)) {
      Candidate seated = ALL.get(state, operator);
      rankOf(seated).ifPresent(rank -> byRank.put(rank, seated));
    }
    return List.copyOf(byRank.values());
  }

  static Description description(StateView state, Address operator) {
    return DESCRIPTIONS.find(state, operator.bytes()).orElse(Description.getDefaultInstance());
  }

  static Validator describe(StateView state, Candidate candidate) {
    return candidate.toProto(description(state, candidate.operator()));
  }

  static void setDescription(State state, Address operator, Description description) {
    if (description.getSerializedSize() == 0) {
      DESCRIPTIONS.remove(state, operator.bytes());
    } else {
      DESCRIPTIONS.put(state, operator.bytes(), description);
    }
  }

  static void add(State state, Candidate candidate, Description description) {
    Bytes id = candidate.operator().bytes();
    ALL.put(state, id, candidate);
    setDescription(state, candidate.operator(), description);
    BY_VOTER.put(state, candidate.key().address().bytes(), candidate.operator());
    withStatus(candidate.status()).put(state, id, true);
    rankOf(candidate).ifPresent(rank -> RANKING.put(state, rank, true));
  }

  @CanIgnoreReturnValue
  static Candidate update(State state, Candidate before, Candidate after) {
    Bytes id = before.operator().bytes();
    ALL.put(state, id, after);
    if (before.status() != after.status()) {
      withStatus(before.status()).remove(state, id);
      withStatus(after.status()).put(state, id, true);
    }
    if (!rankOf(before).equals(rankOf(after))) {
      rankOf(before).ifPresent(rank -> RANKING.remove(state, rank));
      rankOf(after).ifPresent(rank -> RANKING.put(state, rank, true));
    }
    return after;
  }

  static void remove(State state, Candidate candidate) {
    Bytes id = candidate.operator().bytes();
    ALL.remove(state, id);
    DESCRIPTIONS.remove(state, id);
    BY_VOTER.remove(state, candidate.key().address().bytes());
    withStatus(candidate.status()).remove(state, id);
    rankOf(candidate).ifPresent(rank -> RANKING.remove(state, rank));
  }

  /** Sorts as the SDK ranks: more power first, then the longer address, then the lower. */
  private static Optional<Bytes> rankOf(Candidate candidate) {
    Bytes operator = candidate.operator().bytes();
    return candidate.jailed()
        ? Optional.empty()
        : Optional.of(
            StoreMap.id(Long.MAX_VALUE - candidate.pool().power())
                .concat(Bytes.wrap(new byte[] {(byte) ~operator.size()}))
                .concat(operator));
  }
}
