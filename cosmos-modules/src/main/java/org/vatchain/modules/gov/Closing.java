package org.vatchain.modules.gov;

import com.google.protobuf.Any;
import com.google.protobuf.util.Timestamps;
import java.util.List;
import java.util.ListIterator;
import java.util.Optional;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.staking.Electorate;
import org.vatchain.proto.gov.Params;
import org.vatchain.proto.gov.Proposal;
import org.vatchain.proto.gov.ProposalStatus;

/** Ends the periods of proposals whose time has come, and runs those that have passed. */
record Closing(Electorate electorate, Deposits deposits) {
  /** Of each kind of period. The rest end in the next blocks. */
  private static final int PER_BLOCK_MAX = 200;

  /** Of votes, delegations and deposits. A count that needs more goes on in the next block. */
  private static final long READS_PER_BLOCK = 2000;

  void closeDue(Context context) {
    dropUnfunded(context);
    countVotes(context);
    BallotBox.sweep(context.state());
  }

  private void dropUnfunded(Context context) {
    State state = context.state();
    long reads = 0;
    for (Bytes id : Proposals.DEPOSIT_ENDS.until(state, context.now(), PER_BLOCK_MAX)) {
      if (reads < READS_PER_BLOCK) {
        Proposal due = Proposals.BY_ID.get(state, id);
        reads += Deposits.depositorCount(state, due.getId());
        drop(context, due);
      }
    }
  }

  private void countVotes(Context context) {
    State state = context.state();
    long reads = 0;
    for (Bytes id : Proposals.VOTING_ENDS.until(state, context.now(), PER_BLOCK_MAX)) {
      // One that ran before it may have cancelled it.
      Optional<Proposal> due = Proposals.BY_ID.find(state, id);
      if (due.isPresent() && reads < READS_PER_BLOCK) {
        BallotBox box = BallotBox.of(due.get());
        VoteCount count = new VoteCount(state, electorate, box);
        if (count.advance(READS_PER_BLOCK - reads)) {
          reads += Deposits.depositorCount(state, due.get().getId());
          box.discard(state);
          decide(context, due.get(), count.progress());
        } else {
          box.count().set(state, count.progress());
        }
        reads += count.reads();
      }
    }
  }

  private void drop(Context context, Proposal proposal) {
    Proposals.remove(context.state(), proposal);
    settle(context, proposal, GovParams.of(context.state()).getBurnProposalDepositPrevote());
    context
        .events()
        .emit(
            "inactive_proposal",
            "proposal_id",
            proposal.getId(),
            "proposal_result",
            "proposal_dropped");
  }

  private void decide(Context context, Proposal proposal, VoteCount.Progress count) {
    State state = context.state();
    Params params = GovParams.of(state);
    Tally.Verdict verdict =
        count.tally().verdict(params, count.totalBonded(), proposal.getExpedited());
    Proposal.Builder after = proposal.toBuilder().setFinalTallyResult(count.tally().toProto());
    if (verdict == Tally.Verdict.PASSED) {
      settle(context, proposal, false);
      // Closed first, so that its own messages cannot reopen it, deposit on it or cancel it.
      Proposals.replace(
          state, proposal, after.setStatus(ProposalStatus.PROPOSAL_STATUS_PASSED).build());
      run(context, after.build());
    } else if (proposal.getExpedited()) {
      after
          .setExpedited(false)
          .setVotingEndTime(
              Timestamps.add(proposal.getVotingStartTime(), params.getVotingPeriod()));
      Proposals.replace(state, proposal, after.build());
      announce(
          context,
          proposal,
          "expedited_proposal_rejected",
          "expedited proposal converted to regular");
    } else {
      settle(context, proposal, verdict == Tally.Verdict.REJECTED_AND_BURNT);
      after
          .setStatus(ProposalStatus.PROPOSAL_STATUS_REJECTED)
          .setFailedReason("proposal did not get enough votes to pass");
      Proposals.replace(state, proposal, after.build());
      announce(context, proposal, "proposal_rejected", "rejected");
    }
  }

  private static void run(Context block, Proposal passed) {
    List<Any> messages = Proposals.withMessages(block.state(), passed).getMessagesList();
    ListIterator<Any> next = messages.listIterator();
    try {
      block.runAsTransaction(
          context -> {
            while (next.hasNext()) {
              context.dispatch(context.unpack(next.next()));
            }
          });
      announce(block, passed, "proposal_passed", "passed");
    } catch (SdkError refusal) {
      int index = next.previousIndex();
      String failed =
          "msg " + index + " (" + messages.get(index).getTypeUrl() + ") failed on execution: ";
      // A log's words may differ between nodes, so only the event has them.
      Proposal after =
          passed.toBuilder()
              .setStatus(ProposalStatus.PROPOSAL_STATUS_FAILED)
              .setFailedReason(failed + refusal.code().words())
              .build();
      Proposals.BY_ID.put(block.state(), StoreMap.id(passed.getId()), after);
      announce(block, passed, "proposal_failed", "passed, but " + failed + refusal.log());
    }
  }

  private void settle(Context context, Proposal proposal, boolean burns) {
    if (burns) {
      deposits.burn(context, proposal.getId());
    } else {
      deposits.refund(context, proposal.getId());
    }
  }

  private static void announce(Context context, Proposal proposal, String result, String log) {
    context
        .events()
        .emit(
            "active_proposal",
            "proposal_id",
            proposal.getId(),
            "proposal_result",
            result,
            "proposal_log",
            log);
  }
}
