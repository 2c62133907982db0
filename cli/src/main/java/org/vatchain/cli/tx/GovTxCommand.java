package org.vatchain.cli.tx;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.util.List;
import org.vatchain.app.config.TextFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.proto.gov.MsgCancelProposal;
import org.vatchain.proto.gov.MsgDeposit;
import org.vatchain.proto.gov.MsgSubmitProposal;
import org.vatchain.proto.gov.MsgVote;
import org.vatchain.proto.gov.MsgVoteWeighted;
import org.vatchain.proto.gov.VoteOption;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code vatd tx gov}. */
@Command(
    name = "gov",
    description = "Propose, deposit and vote. Any command's --propose also makes a proposal.",
    footer = {
      "  vatd tx gov submit-proposal proposal.json --from alice",
      "  vatd tx gov deposit 1 10000000ubld --from alice",
      "  vatd tx gov vote 1 yes --from alice",
      "  vatd tx gov weighted-vote 1 yes=0.6,abstain=0.4 --from alice",
      "  vatd tx gov cancel-proposal 1 --from alice"
    })
final class GovTxCommand {
  private static final String OPTIONS = "yes, no, no_with_veto or abstain";

  @Command(name = "submit-proposal", description = "Submit the proposal in a file.")
  void submitProposal(
      @Parameters(
              paramLabel = "FILE",
              description = "JSON with messages, title, summary, deposit, metadata and expedited.")
          Path file,
      @Mixin TxOptions options) {
    if (!(TextFiles.readJson(file) instanceof ObjectNode json)) {
      throw new BadInput(file + " must hold a JSON object");
    }
    JsonNode written = requireNonNullElse(json.remove("deposit"), TextNode.valueOf(""));
    Coins deposit = Fields.within(file + ": deposit", () -> Coins.parse(Fields.text(written)));
    options.transact(
        tx ->
            tx.send(
                new TxFiles()
                    .read(file, json, MsgSubmitProposal.getDefaultInstance()).toBuilder()
                        .setProposer(tx.signer())
                        .addAllInitialDeposit(deposit.toProto())
                        .build()));
  }

  @Command(description = "Add to a proposal's deposit.")
  void deposit(
      @Parameters(paramLabel = "ID") long id,
      @Parameters(paramLabel = "COINS") Coins coins,
      @Mixin TxOptions options) {
    MsgDeposit.Builder deposit =
        MsgDeposit.newBuilder().setProposalId(id).addAllAmount(coins.toProto());
    options.transact(tx -> tx.send(deposit.setDepositor(tx.signer()).build()));
  }

  @Command(description = "Vote with all your stake.")
  void vote(
      @Parameters(paramLabel = "ID") long id,
      @Parameters(paramLabel = "OPTION", description = OPTIONS + ".") String option,
      @Mixin TxOptions options) {
    MsgVote.Builder vote = MsgVote.newBuilder().setProposalId(id).setOption(optionOf(option));
    options.transact(tx -> tx.send(vote.setVoter(tx.signer()).build()));
  }

  @Command(name = "weighted-vote", description = "Share your stake among options.")
  void weightedVote(
      @Parameters(paramLabel = "ID") long id,
      @Parameters(paramLabel = "SHARES", description = "Such as yes=0.6,no=0.4. They add up to 1.")
          String shares,
      @Mixin TxOptions options) {
    MsgVoteWeighted.Builder vote = MsgVoteWeighted.newBuilder().setProposalId(id);
    for (String share : Splitter.on(',').trimResults().split(shares)) {
      List<String> parts = Splitter.on('=').limit(2).splitToList(share);
      Dec weight = parts.size() == 1 ? Dec.ONE : Dec.parse(parts.get(1));
      vote.addOptionsBuilder().setOption(optionOf(parts.get(0))).setWeight(weight.toString());
    }
    options.transact(tx -> tx.send(vote.setVoter(tx.signer()).build()));
  }

  @Command(name = "cancel-proposal", description = "Withdraw yours, for a part of its deposits.")
  void cancelProposal(@Parameters(paramLabel = "ID") long id, @Mixin TxOptions options) {
    options.transact(
        tx ->
            tx.send(
                MsgCancelProposal.newBuilder().setProposalId(id).setProposer(tx.signer()).build()));
  }

  private static VoteOption optionOf(String word) {
    return switch (Ascii.toLowerCase(word)) {
      case "yes" -> VoteOption.VOTE_OPTION_YES;
      case "no" -> VoteOption.VOTE_OPTION_NO;
      case "no_with_veto" -> VoteOption.VOTE_OPTION_NO_WITH_VETO;
      case "abstain" -> VoteOption.VOTE_OPTION_ABSTAIN;
      default -> throw new BadInput("a vote is " + OPTIONS + ", not " + Text.quote(word));
    };
  }
}
