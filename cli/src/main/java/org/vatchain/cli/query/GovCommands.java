package org.vatchain.cli.query;

import com.google.common.base.Ascii;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Text;
import org.vatchain.proto.gov.ProposalStatus;
import org.vatchain.proto.gov.QueryConstitutionRequest;
import org.vatchain.proto.gov.QueryDepositRequest;
import org.vatchain.proto.gov.QueryDepositsRequest;
import org.vatchain.proto.gov.QueryGrpc;
import org.vatchain.proto.gov.QueryParamsRequest;
import org.vatchain.proto.gov.QueryProposalRequest;
import org.vatchain.proto.gov.QueryProposalsRequest;
import org.vatchain.proto.gov.QueryTallyResultRequest;
import org.vatchain.proto.gov.QueryVoteRequest;
import org.vatchain.proto.gov.QueryVotesRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd query gov}. */
@Command(
    name = "gov",
    description = "Proposals, and how they stand.",
    footer = {
      "  vatd query gov proposals --proposal-status voting-period",
      "  vatd query gov proposal 1",
      "  vatd query gov tally 1",
      "  vatd query gov votes 1",
      "  vatd query gov vote 1 alice",
      "  vatd query gov deposits 1",
      "  vatd query gov deposit 1 alice",
      "  vatd query gov params",
      "  vatd query gov constitution"
    })
final class GovCommands {
  private static final String STATUSES =
      "deposit-period, voting-period, passed, rejected or failed";

  @Command(description = "The proposals.")
  void proposals(
      @Option(names = "--proposal-status", paramLabel = "STATUS", description = STATUSES + ".")
          @Nullable String status,
      @Option(names = "--voter", paramLabel = "ACCOUNT", description = "Those with its vote.")
          @Nullable String voter,
      @Option(
              names = "--depositor",
              paramLabel = "ACCOUNT",
              description = "Those with its deposit.")
          @Nullable String depositor,
      @Mixin QueryOptions options) {
    var request = QueryProposalsRequest.newBuilder();
    Optional.ofNullable(status).map(GovCommands::statusOf).ifPresent(request::setProposalStatus);
    options.ask(
        it -> {
          Optional.ofNullable(voter).map(it::address).ifPresent(request::setVoter);
          Optional.ofNullable(depositor).map(it::address).ifPresent(request::setDepositor);
          it.print(QueryGrpc.getProposalsMethod(), request);
        });
  }

  @Command(description = "One proposal.")
  void proposal(@Parameters(paramLabel = "ID") long id, @Mixin QueryOptions options) {
    var request = QueryProposalRequest.newBuilder().setProposalId(id);
    options.ask(it -> it.print(QueryGrpc.getProposalMethod(), request));
  }

  @Command(description = "The stake behind each option.")
  void tally(@Parameters(paramLabel = "ID") long id, @Mixin QueryOptions options) {
    var request = QueryTallyResultRequest.newBuilder().setProposalId(id);
    options.ask(it -> it.print(QueryGrpc.getTallyResultMethod(), request));
  }

  @Command(description = "The votes on a proposal, until it is decided.")
  void votes(@Parameters(paramLabel = "ID") long id, @Mixin QueryOptions options) {
    var request = QueryVotesRequest.newBuilder().setProposalId(id);
    options.ask(it -> it.print(QueryGrpc.getVotesMethod(), request));
  }

  @Command(description = "One of those votes.")
  void vote(
      @Parameters(paramLabel = "ID") long id,
      @Parameters(paramLabel = "VOTER") String voter,
      @Mixin QueryOptions options) {
    var request = QueryVoteRequest.newBuilder().setProposalId(id);
    options.ask(it -> it.print(QueryGrpc.getVoteMethod(), request.setVoter(it.address(voter))));
  }

  @Command(description = "The deposits for a proposal, until it is decided.")
  void deposits(@Parameters(paramLabel = "ID") long id, @Mixin QueryOptions options) {
    var request = QueryDepositsRequest.newBuilder().setProposalId(id);
    options.ask(it -> it.print(QueryGrpc.getDepositsMethod(), request));
  }

  @Command(description = "One of those deposits.")
  void deposit(
      @Parameters(paramLabel = "ID") long id,
      @Parameters(paramLabel = "DEPOSITOR") String depositor,
      @Mixin QueryOptions options) {
    var request = QueryDepositRequest.newBuilder().setProposalId(id);
    options.ask(
        it -> it.print(QueryGrpc.getDepositMethod(), request.setDepositor(it.address(depositor))));
  }

  @Command(description = "The deposits, periods and thresholds.")
  void params(@Mixin QueryOptions options) {
    options.ask(it -> it.print(QueryGrpc.getParamsMethod(), QueryParamsRequest.newBuilder()));
  }

  @Command(description = "The text that the genesis has for voters.")
  void constitution(@Mixin QueryOptions options) {
    options.ask(
        it -> it.print(QueryGrpc.getConstitutionMethod(), QueryConstitutionRequest.newBuilder()));
  }

  private static ProposalStatus statusOf(String word) {
    String name = "PROPOSAL_STATUS_" + Ascii.toUpperCase(word).replace('-', '_');
    return Optional.ofNullable(ProposalStatus.getDescriptor().findValueByName(name))
        .map(ProposalStatus::valueOf)
        .orElseThrow(() -> new BadInput("a status is " + STATUSES + ", not " + Text.quote(word)));
  }
}
