package org.vatchain.modules.gov;

import static org.vatchain.cdp.BadInput.require;

import com.google.common.collect.Lists;
import java.util.List;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.proto.gov.Deposit;
import org.vatchain.proto.gov.GenesisState;
import org.vatchain.proto.gov.Proposal;
import org.vatchain.proto.gov.Vote;

/** Gov's part of a genesis. */
record GovGenesis(Proposing proposing) {

  void load(Context context, GenesisState genesis) {
    State state = context.state();
    require(
        !genesis.hasDepositParams() && !genesis.hasVotingParams() && !genesis.hasTallyParams(),
        "put deposit_params, voting_params and tally_params in params");
    long nextId = Math.max(1, genesis.getStartingProposalId());
    require(nextId <= Integer.MAX_VALUE, "starting_proposal_id is too large");
    Proposals.NEXT_ID.set(state, nextId);
    if (!genesis.getConstitution().isEmpty()) {
      Proposals.CONSTITUTION.set(state, genesis.getConstitution());
    }
    Fields.requireDistinct("proposal", genesis.getProposalsList(), Proposal::getId);
    for (Proposal proposal : genesis.getProposalsList()) {
      require(
          proposal.getId() > 0 && proposal.getId() < nextId,
          "a proposal's id must be from 1 to below starting_proposal_id");
      if (Proposals.isOpen(proposal)) {
        checkOpen(context, proposal);
      }
      Proposals.add(state, proposal);
    }
    for (Vote vote : genesis.getVotesList()) {
      Ballots.check(vote.getOptionsList());
      require(
          Proposals.find(state, vote.getProposalId()).filter(Proposals::isInVoting).isPresent(),
          "a vote is on no proposal in its voting period");
      BallotBox.of(state, vote.getProposalId())
          .votes()
          .put(state, Address.parse(vote.getVoter()).lengthPrefixed(), vote);
    }
    loadDeposits(state, genesis.getDepositsList());
  }

  static GenesisState save(StateView state) {
    List<Proposal> proposals = Proposals.BY_ID.all(state);
    return GenesisState.newBuilder()
        .setStartingProposalId(Proposals.nextId(state))
        .addAllDeposits(Deposits.ALL.all(state))
        .addAllVotes(
            proposals.stream()
                .flatMap(each -> BallotBox.of(each).votes().all(state).stream())
                .toList())
        .addAllProposals(Lists.transform(proposals, each -> Proposals.withMessages(state, each)))
        .setParams(GovParams.of(state))
        .setConstitution(Proposals.CONSTITUTION.find(state).orElse(""))
        .build();
  }

  private void checkOpen(Context context, Proposal proposal) {
    Fields.within("total_deposit", () -> Coins.fromProto(proposal.getTotalDepositList()));
    require(
        proposal.getVotingStartTime().getSeconds() <= context.now().getSeconds(),
        "the voting on a proposal begins after the genesis");
    proposal
        .getMessagesList()
        .forEach(each -> proposing.checkMessage(context, context.unpack(each)));
  }

  private void loadDeposits(State state, List<Deposit> deposits) {
    Coins total = Coins.NONE;
    for (Deposit deposit : deposits) {
      require(
          Proposals.find(state, deposit.getProposalId()).filter(Proposals::isOpen).isPresent(),
          "a deposit is for no open proposal");
      total = total.plus(Coins.fromProto(deposit.getAmountList()));
      Deposits.of(deposit.getProposalId())
          .put(state, Address.parse(deposit.getDepositor()).lengthPrefixed(), deposit);
    }
    require(
        proposing.deposits().bank().balances(state, GovModule.ACCOUNT).covers(total),
        "gov's account has less than the deposits, " + total);
  }
}
