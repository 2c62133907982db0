package org.vatchain.modules.gov;

import java.util.List;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.modules.staking.Electorate;
import org.vatchain.proto.gov.Proposal;
import org.vatchain.proto.gov.Vote;

/**
 * What is stored for one round of voting. An expedited proposal that does not pass gets a second
 * box, since emptying the first can take many blocks.
 *
 * @param id the proposal's, and then the round
 */
record BallotBox(Bytes id) {
  private static final StoreMap<Vote> VOTES =
      StoreMap.ofProto(Proposals.STORE, "vote/", Vote.getDefaultInstance());
  private static final StoreMap<Electorate.Stake> CLOSING_STAKES =
      StoreMap.of(Proposals.STORE, "closing_stake/", Electorate.Stake.class);
  private static final StoreMap<VoteCount.Progress> COUNTS =
      StoreMap.of(Proposals.STORE, "count/", VoteCount.Progress.class);
  private static final StoreMap<Boolean> DISCARDED =
      StoreMap.of(Proposals.STORE, "discarded/", Boolean.class);

  private static final int REMOVALS_PER_BLOCK = 2000;

  /** Outside its voting period a proposal has a box that is always empty. */
  static BallotBox of(Proposal proposal) {
    String round = !Proposals.isInVoting(proposal) ? "-" : proposal.getExpedited() ? "e" : "o";
    return new BallotBox(StoreMap.id(proposal.getId()).concat(Bytes.of(round)));
  }

  static BallotBox of(StateView state, long proposal) {
    return of(Proposals.find(state, proposal).orElse(Proposal.getDefaultInstance()));
  }

  /** Those whose count an earlier block began. There are seldom any. */
  static List<BallotBox> beingCounted(StateView state) {
    return COUNTS.allIds(state).stream().map(BallotBox::new).toList();
  }

  /** Removes one block's share of what discarded boxes hold. */
  static void sweep(State state) {
    int left = REMOVALS_PER_BLOCK;
    for (Bytes id : DISCARDED.ids(state, left)) {
      for (StoreMap<?> contents : List.of(VOTES.under(id), CLOSING_STAKES.under(id))) {
        List<Bytes> keys = contents.ids(state, left);
        keys.forEach(key -> contents.remove(state, key));
        left -= keys.size();
        if (left == 0) {
          return;
        }
      }
      DISCARDED.remove(state, id);
    }
  }

  /** By the voter, behind its length. */
  StoreMap<Vote> votes() {
    return VOTES.under(id);
  }

  /** What a voter had as the count began, with each validator where that has changed since. */
  StoreMap<Electorate.Stake> closingStakes(Address voter) {
    return CLOSING_STAKES.under(id.concat(voter.lengthPrefixed()));
  }

  /** Is there only while a count is unfinished. */
  Item<VoteCount.Progress> count() {
    return new Item<>(COUNTS.under(id));
  }

  void discard(State state) {
    count().remove(state);
    DISCARDED.put(state, id, true);
  }
}
