package org.vatchain.modules.gov;

import java.util.function.Function;
import java.util.function.Predicate;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.query.Paged;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.modules.staking.Electorate;
import org.vatchain.proto.gov.Deposit;
import org.vatchain.proto.gov.DepositParams;
import org.vatchain.proto.gov.Params;
import org.vatchain.proto.gov.Proposal;
import org.vatchain.proto.gov.QueryConstitutionResponse;
import org.vatchain.proto.gov.QueryDepositRequest;
import org.vatchain.proto.gov.QueryDepositResponse;
import org.vatchain.proto.gov.QueryDepositsRequest;
import org.vatchain.proto.gov.QueryDepositsResponse;
import org.vatchain.proto.gov.QueryGrpc;
import org.vatchain.proto.gov.QueryParamsRequest;
import org.vatchain.proto.gov.QueryParamsResponse;
import org.vatchain.proto.gov.QueryProposalResponse;
import org.vatchain.proto.gov.QueryProposalsRequest;
import org.vatchain.proto.gov.QueryProposalsResponse;
import org.vatchain.proto.gov.QueryTallyResultRequest;
import org.vatchain.proto.gov.QueryTallyResultResponse;
import org.vatchain.proto.gov.QueryVoteRequest;
import org.vatchain.proto.gov.QueryVoteResponse;
import org.vatchain.proto.gov.QueryVotesRequest;
import org.vatchain.proto.gov.QueryVotesResponse;
import org.vatchain.proto.gov.TallyParams;
import org.vatchain.proto.gov.Vote;
import org.vatchain.proto.gov.VotingParams;

/** {@code cosmos.gov.v1.Query}. */
record GovQueries(Electorate electorate) {
  private static final long TALLY_READS_MAX = 200_000;
  private static final String PROPOSAL = "/cosmos/gov/v1/proposals/{proposal_id}";

  /** A page ends with the proposal that takes it past this. */
  private static final long PAGE_BYTES = 1 << 20;

  void addTo(QueryRouter routes) {
    routes.add(
        QueryGrpc.getConstitutionMethod(),
        "/cosmos/gov/v1/constitution",
        (request, context) ->
            QueryConstitutionResponse.newBuilder()
                .setConstitution(Proposals.CONSTITUTION.find(context.state()).orElse(""))
                .build());
    routes.add(
        QueryGrpc.getParamsMethod(), "/cosmos/gov/v1/params/{params_type}", GovQueries::params);
    routes.add(QueryGrpc.getProposalsMethod(), "/cosmos/gov/v1/proposals", GovQueries::proposals);
    routes.add(
        QueryGrpc.getProposalMethod(),
        PROPOSAL,
        (request, context) -> {
          Proposal found = proposal(context.state(), request.getProposalId());
          return QueryProposalResponse.newBuilder()
              .setProposal(Proposals.withMessages(context.state(), found))
              .build();
        });
    routes.add(QueryGrpc.getTallyResultMethod(), PROPOSAL + "/tally", this::tally);
    routes.add(QueryGrpc.getVoteMethod(), PROPOSAL + "/votes/{voter}", GovQueries::vote);
    routes.add(QueryGrpc.getVotesMethod(), PROPOSAL + "/votes", GovQueries::votes);
    routes.add(
        QueryGrpc.getDepositMethod(), PROPOSAL + "/deposits/{depositor}", GovQueries::deposit);
    routes.add(QueryGrpc.getDepositsMethod(), PROPOSAL + "/deposits", GovQueries::deposits);
  }

  private static QueryParamsResponse params(QueryParamsRequest request, QueryContext context) {
    Params params = GovParams.of(context.state());
    QueryParamsResponse.Builder response = QueryParamsResponse.newBuilder().setParams(params);
    switch (request.getParamsType()) {
      case "" -> {}
      case "deposit" ->
          response.setDepositParams(
              DepositParams.newBuilder()
                  .addAllMinDeposit(params.getMinDepositList())
                  .setMaxDepositPeriod(params.getMaxDepositPeriod()));
      case "voting" ->
          response.setVotingParams(
              VotingParams.newBuilder().setVotingPeriod(params.getVotingPeriod()));
      case "tallying" ->
          response.setTallyParams(
              TallyParams.newBuilder()
                  .setQuorum(params.getQuorum())
                  .setThreshold(params.getThreshold())
                  .setVetoThreshold(params.getVetoThreshold()));
      default -> throw new BadInput("unknown params type: " + Text.quote(request.getParamsType()));
    }
    return response.build();
  }

  private static QueryProposalsResponse proposals(
      QueryProposalsRequest request, QueryContext context) {
    StateView state = context.state();
    Predicate<Bytes> matches =
        hasEntry(
                state,
                id -> BallotBox.of(Proposals.BY_ID.get(state, id)).votes(),
                request.getVoter())
            .and(hasEntry(state, Deposits.ALL::under, request.getDepositor()))
            .and(
                id ->
                    request.getProposalStatusValue() == 0
                        || Proposals.BY_ID.get(state, id).getStatus()
                            == request.getProposalStatus());
    Function<Bytes, Proposal> whole =
        id -> Proposals.withMessages(state, Proposals.BY_ID.get(state, id));
    Paged page =
        Paged.of(Proposals.BY_ID, state, request.getPagination(), matches)
            .upTo(PAGE_BYTES, id -> whole.apply(id).getSerializedSize());
    return QueryProposalsResponse.newBuilder()
        .addAllProposals(page.map(whole))
        .setPagination(page.response())
        .build();
  }

  /** Whether an address, if one is given, has an entry under a proposal's id. */
  private static Predicate<Bytes> hasEntry(
      StateView state, Function<Bytes, StoreMap<?>> tableOf, String address) {
    if (address.isEmpty()) {
      return id -> true;
    }
    Bytes who = Address.parse(address).lengthPrefixed();
    return id -> tableOf.apply(id).find(state, who).isPresent();
  }

  private QueryTallyResultResponse tally(QueryTallyResultRequest request, QueryContext context) {
    Proposal proposal = proposal(context.state(), request.getProposalId());
    return QueryTallyResultResponse.newBuilder()
        .setTally(
            Proposals.isInVoting(proposal)
                ? countNow(context.state(), proposal).toProto()
                : proposal.getFinalTallyResult())
        .build();
  }

  private Tally countNow(StateView state, Proposal proposal) {
    VoteCount count = new VoteCount(state, electorate, BallotBox.of(proposal));
    if (!count.advance(TALLY_READS_MAX)) {
      throw new BadInput(
          "a query counts at most "
              + TALLY_READS_MAX
              + " votes and delegations; this proposal has its tally once it is decided");
    }
    return count.progress().tally();
  }

  private static QueryVoteResponse vote(QueryVoteRequest request, QueryContext context) {
    long id = checked(request.getProposalId());
    Address voter = Address.parse(request.getVoter());
    Vote vote =
        BallotBox.of(context.state(), id)
            .votes()
            .find(context.state(), voter.lengthPrefixed())
            .orElseThrow(() -> new BadInput("voter: " + voter + " not found for proposal: " + id));
    return QueryVoteResponse.newBuilder().setVote(vote).build();
  }

  private static QueryVotesResponse votes(QueryVotesRequest request, QueryContext context) {
    StoreMap<Vote> votes = BallotBox.of(context.state(), checked(request.getProposalId())).votes();
    Paged page = Paged.of(votes, context.state(), request.getPagination());
    return QueryVotesResponse.newBuilder()
        .addAllVotes(page.map(voter -> votes.get(context.state(), voter)))
        .setPagination(page.response())
        .build();
  }

  private static QueryDepositResponse deposit(QueryDepositRequest request, QueryContext context) {
    Address depositor = Address.parse(request.getDepositor());
    Deposit deposit =
        Deposits.of(checked(request.getProposalId()))
            .find(context.state(), depositor.lengthPrefixed())
            .orElseThrow(() -> QueryRouter.notFound("deposit of " + depositor));
    return QueryDepositResponse.newBuilder().setDeposit(deposit).build();
  }

  private static QueryDepositsResponse deposits(
      QueryDepositsRequest request, QueryContext context) {
    StoreMap<Deposit> deposits = Deposits.of(checked(request.getProposalId()));
    Paged page = Paged.of(deposits, context.state(), request.getPagination());
    return QueryDepositsResponse.newBuilder()
        .addAllDeposits(page.map(depositor -> deposits.get(context.state(), depositor)))
        .setPagination(page.response())
        .build();
  }

  private static Proposal proposal(StateView state, long id) {
    return Proposals.find(state, checked(id))
        .orElseThrow(() -> QueryRouter.notFound("proposal " + Long.toUnsignedString(id)));
  }

  private static long checked(long id) {
    if (id == 0) {
      throw new BadInput("proposal id can not be 0");
    }
    return id;
  }
}
