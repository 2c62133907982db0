package org.vatchain.modules.gov;

import java.util.Optional;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.store.Deadlines;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.proto.gov.Proposal;
import org.vatchain.proto.gov.ProposalStatus;

/** The proposals in gov's store. Their messages lie apart, so that a vote need not read them. */
final class Proposals {
  /** The name {@code gov} is that of the chain's settings. */
  static final StoreKey STORE = new StoreKey("proposals", 15);

  /** By {@link StoreMap#id}, without their messages. */
  static final StoreMap<Proposal> BY_ID =
      StoreMap.ofProto(STORE, "proposal/", Proposal.getDefaultInstance());

  /** By the same id, with nothing but their messages. */
  private static final StoreMap<Proposal> MESSAGES =
      StoreMap.ofProto(STORE, "messages/", Proposal.getDefaultInstance());

  static final Deadlines DEPOSIT_ENDS = Deadlines.of(STORE, "deposit_end/");
  static final Deadlines VOTING_ENDS = Deadlines.of(STORE, "voting_end/");
  static final Item<Long> NEXT_ID = Item.of(STORE, "next_id", Long.class);
  static final Item<String> CONSTITUTION = Item.of(STORE, "constitution", String.class);

  private Proposals() {}

  static long nextId(StateView state) {
    return NEXT_ID.find(state).orElse(1L);
  }

  static Optional<Proposal> find(StateView state, long id) {
    return BY_ID.find(state, StoreMap.id(id));
  }

  /** For a message, which is refused if there is none. */
  static Proposal named(StateView state, long id) {
    return find(state, id)
        .orElseThrow(
            () ->
                new SdkError(
                    ErrorCode.UNDEFINED, "proposal " + Long.toUnsignedString(id) + " not found"));
  }

  static Proposal withMessages(StateView state, Proposal proposal) {
    return MESSAGES
        .find(state, StoreMap.id(proposal.getId()))
        .map(messages -> proposal.toBuilder().mergeFrom(messages).build())
        .orElse(proposal);
  }

  static boolean isOpen(Proposal proposal) {
    return proposal.getStatus() == ProposalStatus.PROPOSAL_STATUS_DEPOSIT_PERIOD
        || isInVoting(proposal);
  }

  static boolean isInVoting(Proposal proposal) {
    return proposal.getStatus() == ProposalStatus.PROPOSAL_STATUS_VOTING_PERIOD;
  }

  static void add(State state, Proposal whole) {
    if (whole.getMessagesCount() > 0) {
      MESSAGES.put(
          state,
          StoreMap.id(whole.getId()),
          Proposal.newBuilder().addAllMessages(whole.getMessagesList()).build());
    }
    put(state, whole.toBuilder().clearMessages().build());
  }

  static void replace(State state, Proposal before, Proposal after) {
    dequeue(state, before);
    put(state, after);
  }

  static void remove(State state, Proposal proposal) {
    dequeue(state, proposal);
    BY_ID.remove(state, StoreMap.id(proposal.getId()));
    MESSAGES.remove(state, StoreMap.id(proposal.getId()));
  }

  private static void put(State state, Proposal proposal) {
    Bytes id = StoreMap.id(proposal.getId());
    BY_ID.put(state, id, proposal);
    if (isInVoting(proposal)) {
      VOTING_ENDS.add(state, proposal.getVotingEndTime(), id);
    } else if (isOpen(proposal)) {
      DEPOSIT_ENDS.add(state, proposal.getDepositEndTime(), id);
    }
  }

  private static void dequeue(State state, Proposal proposal) {
    Bytes id = StoreMap.id(proposal.getId());
    if (isInVoting(proposal)) {
      VOTING_ENDS.remove(state, proposal.getVotingEndTime(), id);
    } else {
      DEPOSIT_ENDS.remove(state, proposal.getDepositEndTime(), id);
    }
  }
}
