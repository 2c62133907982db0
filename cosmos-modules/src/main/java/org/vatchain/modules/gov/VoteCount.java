package org.vatchain.modules.gov;

import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.modules.staking.Electorate;
import org.vatchain.proto.gov.Vote;

/**
 * Counts a ballot box, over as many blocks as that takes. Every vote weighs what it did as the
 * count began, so the result is the one that the SDK reaches in a single block. A validator votes
 * for those of its delegators who have not.
 */
final class VoteCount {
  private static final int VOTERS_PER_READ = 1000;

  /** A validator as the count began, and how many of its shares have voted for themselves. */
  record Seat(Electorate.Bonded validator, Dec votedShares) {}

  /** What one block leaves for the next. Voters from {@code nextVoter} on are yet to be counted. */
  record Progress(List<Seat> seats, BigInteger totalBonded, Tally tally, Bytes nextVoter) {}

  private final StateView state;
  private final Electorate electorate;
  private final BallotBox box;
  private final Map<Address, Seat> seats = new LinkedHashMap<>();
  private final BigInteger totalBonded;
  private Tally tally;
  private Bytes nextVoter;
  private long reads;

  /** Takes up the box's unfinished count, or else begins one. */
  VoteCount(StateView state, Electorate electorate, BallotBox box) {
    this.state = state;
    this.electorate = electorate;
    this.box = box;
    Progress progress = box.count().find(state).orElseGet(() -> beginning(state, electorate));
    progress.seats().forEach(seat -> seats.put(seat.validator().operator(), seat));
    totalBonded = progress.totalBonded();
    tally = progress.tally();
    nextVoter = progress.nextVoter();
  }

  /** Says whether it has finished. It takes up no further voter after so many {@link #reads}. */
  boolean advance(long readsMax) {
    List<Bytes> voters;
    do {
      voters = box.votes().ids(state, nextVoter, false, VOTERS_PER_READ);
      for (Bytes voter : voters) {
        if (reads >= readsMax) {
          return false;
        }
        countVoter(Address.atStartOf(voter), box.votes().get(state, voter));
        nextVoter = voter.concat(Bytes.of("\0"));
      }
    } while (voters.size() == VOTERS_PER_READ);
    seats.values().forEach(this::countSilentShares);
    return true;
  }

  /** How many votes and delegations this object has read. */
  long reads() {
    return reads;
  }

  Progress progress() {
    return new Progress(List.copyOf(seats.values()), totalBonded, tally, nextVoter);
  }

  private static Progress beginning(StateView state, Electorate electorate) {
    return new Progress(
        Lists.transform(electorate.bondedValidators(state), each -> new Seat(each, Dec.ZERO)),
        electorate.totalBonded(state),
        Tally.NONE,
        Bytes.EMPTY);
  }

  private void countVoter(Address voter, Vote vote) {
    for (Electorate.Stake stake : readStakes(voter)) {
      Seat seat = seats.get(stake.validator());
      if (seat != null) {
        seats.put(
            stake.validator(), new Seat(seat.validator(), seat.votedShares().plus(stake.shares())));
        add(vote, seat.validator(), stake.shares());
      }
    }
  }

  private void countSilentShares(Seat seat) {
    Electorate.Bonded validator = seat.validator();
    box.votes()
        .find(state, validator.operator().lengthPrefixed())
        .ifPresent(vote -> add(vote, validator, validator.shares().minus(seat.votedShares())));
  }

  /** At least those with a seat. Anyone can make other validators, and stake with them all. */
  private List<Electorate.Stake> readStakes(Address voter) {
    List<Electorate.Stake> first = electorate.stakesOf(state, voter, seats.size() + 1);
    StoreMap<Electorate.Stake> changed = box.closingStakes(voter);
    reads += 1 + first.size();
    if (first.size() <= seats.size() && changed.ids(state, 1).isEmpty()) {
      return first;
    }
    reads += seats.size();
    return seats.keySet().stream()
        .flatMap(
            validator ->
                changed
                    .find(state, validator.lengthPrefixed())
                    .or(() -> electorate.stakeWith(state, voter, validator))
                    .stream())
        .toList();
  }

  private void add(Vote vote, Electorate.Bonded validator, Dec shares) {
    // A validator whose last delegator has left in the closing block is still bonded.
    if (validator.shares().signum() > 0) {
      tally = tally.plus(vote, shares.times(validator.tokens()).dividedBy(validator.shares()));
    }
  }
}
