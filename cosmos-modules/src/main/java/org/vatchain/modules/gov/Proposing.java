package org.vatchain.modules.gov;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.Message;
import com.google.protobuf.util.Timestamps;
import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.modules.staking.Electorate;
import org.vatchain.proto.gov.MsgCancelProposal;
import org.vatchain.proto.gov.MsgCancelProposalResponse;
import org.vatchain.proto.gov.MsgExecLegacyContent;
import org.vatchain.proto.gov.MsgSubmitProposal;
import org.vatchain.proto.gov.MsgSubmitProposalResponse;
import org.vatchain.proto.gov.Params;
import org.vatchain.proto.gov.Proposal;
import org.vatchain.proto.gov.ProposalStatus;

/** Takes in new proposals, and lets their proposers withdraw them. */
record Proposing(Electorate electorate, Deposits deposits, List<LegacyContent<?>> contents) {
  static final int METADATA_BYTES_MAX = 255;

  private static final int SUMMARY_BYTES_MAX = 40 * METADATA_BYTES_MAX;

  /** As in the SDK, for the times that it is read and written at no charge. */
  private static final long GAS_PER_BYTE = 90;

  MsgSubmitProposalResponse submit(MsgSubmitProposal message, MessageContext context) {
    State state = context.state();
    if (!electorate.isStaked(state)) {
      throw ErrorCode.INVALID_REQUEST.because(
          "an authority runs this chain, so no stake could vote on a proposal");
    }
    checkWords(message);
    Coins deposit =
        ErrorCode.INVALID_COINS.unlessValid(
            "initial deposit", () -> Coins.fromProto(message.getInitialDepositList()));
    Params params = GovParams.of(state);
    Deposits.checkInitial(params, deposit, message.getExpedited());
    checkLengths(message);
    message.getMessagesList().forEach(packed -> checkMessage(context, context.unpack(packed)));

    long id = Proposals.nextId(state);
    Proposals.NEXT_ID.set(state, id + 1);
    Proposal proposal =
        Proposal.newBuilder()
            .setId(id)
            .addAllMessages(message.getMessagesList())
            .setStatus(ProposalStatus.PROPOSAL_STATUS_DEPOSIT_PERIOD)
            .setFinalTallyResult(Tally.NONE.toProto())
            .setSubmitTime(context.now())
            .setDepositEndTime(Timestamps.add(context.now(), params.getMaxDepositPeriod()))
            .setMetadata(message.getMetadata())
            .setTitle(message.getTitle())
            .setSummary(message.getSummary())
            .setProposer(context.signer().toString())
            .setExpedited(message.getExpedited())
            .build();
    context.gas().charge(GAS_PER_BYTE * proposal.getSerializedSize(), "submit proposal");
    Proposals.add(state, proposal);
    String urls =
        message.getMessagesList().stream().map(each -> "," + each.getTypeUrl()).collect(joining());
    context
        .events()
        .emit(
            "submit_proposal",
            "proposal_id",
            id,
            "proposal_proposer",
            context.signer(),
            "proposal_messages",
            urls);
    if (deposits.add(context, id, deposit)) {
      context.events().emit("submit_proposal", "voting_period_start", id);
    }
    return MsgSubmitProposalResponse.newBuilder().setProposalId(id).build();
  }

  MsgCancelProposalResponse cancel(MsgCancelProposal message, MessageContext context) {
    long id = message.getProposalId();
    Proposal proposal = Proposals.named(context.state(), id);
    if (!proposal.getProposer().equals(context.signer().toString())) {
      throw GovErrors.INVALID_PROPOSER.because("only " + proposal.getProposer() + " may cancel it");
    } else if (!Proposals.isOpen(proposal)) {
      throw GovErrors.INVALID_PROPOSAL.because(
          "proposal should be in the deposit or voting period");
    } else if (Proposals.isInVoting(proposal)
        && Timestamps.compare(proposal.getVotingEndTime(), context.now()) < 0) {
      throw GovErrors.VOTING_ENDED.because("proposal " + id);
    }
    deposits.refundLessCharge(context, id);
    BallotBox.of(proposal).discard(context.state());
    Proposals.remove(context.state(), proposal);
    context.events().emit("cancel_proposal", "sender", message.getProposer(), "proposal_id", id);
    return MsgCancelProposalResponse.newBuilder()
        .setProposalId(id)
        .setCanceledTime(context.now())
        .setCanceledHeight(context.block().height())
        .build();
  }

  /** Refuses a message that gov could not send. */
  void checkMessage(Context context, Message message) {
    Address signer = context.signerOf(message);
    if (!signer.equals(GovModule.ACCOUNT)) {
      throw GovErrors.INVALID_SIGNER.because(
          "gov's account is " + GovModule.ACCOUNT + ", and not " + signer);
    } else if (message instanceof MsgExecLegacyContent legacy) {
      LegacyContent.messagesOf(context, legacy.getContent(), contents)
          .forEach(each -> checkMessage(context, each));
    }
  }

  private static void checkWords(MsgSubmitProposal message) {
    if (message.getTitle().isEmpty() || message.getSummary().isEmpty()) {
      throw ErrorCode.INVALID_REQUEST.because("a proposal needs a title and a summary");
    } else if (message.getMessagesCount() == 0 && message.getMetadata().isEmpty()) {
      throw GovErrors.NO_MESSAGES.because("a proposal needs messages or metadata");
    } else if (objectIn(message.getMetadata())
        .filter(
            said ->
                !said.path("title").asText().equals(message.getTitle())
                    || !said.path("summary").asText().equals(message.getSummary()))
        .isPresent()) {
      throw GovErrors.INVALID_CONTENT.because(
          "metadata in JSON must have the proposal's title and summary");
    }
  }

  private static void checkLengths(MsgSubmitProposal message) {
    ErrorCode tooLong = GovErrors.METADATA_TOO_LONG;
    GovErrors.requireShort(tooLong, "metadata", message.getMetadata(), METADATA_BYTES_MAX);
    GovErrors.requireShort(
        GovErrors.SUMMARY_TOO_LONG, "summary", message.getSummary(), SUMMARY_BYTES_MAX);
    GovErrors.requireShort(tooLong, "title", message.getTitle(), METADATA_BYTES_MAX);
  }

  /** Metadata is most often a link. One that is too long is refused anyway, and so is not read. */
  private static Optional<JsonNode> objectIn(String metadata) {
    try {
      return Optional.of(metadata)
          .filter(text -> text.length() <= METADATA_BYTES_MAX)
          .map(text -> Json.parse("metadata", text))
          .filter(JsonNode::isObject);
    } catch (BadInput notJson) {
      return Optional.empty();
    }
  }
}
