package org.vatchain.modules.gov;

import java.util.List;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.modules.authority.Authority;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.gov.MsgCancelProposal;
import org.vatchain.proto.gov.MsgDeposit;
import org.vatchain.proto.gov.MsgDepositResponse;
import org.vatchain.proto.gov.MsgExecLegacyContent;
import org.vatchain.proto.gov.MsgExecLegacyContentResponse;
import org.vatchain.proto.gov.MsgSubmitProposal;
import org.vatchain.proto.gov.MsgUpdateParams;
import org.vatchain.proto.gov.MsgUpdateParamsResponse;
import org.vatchain.proto.gov.MsgVote;
import org.vatchain.proto.gov.MsgVoteResponse;
import org.vatchain.proto.gov.MsgVoteWeighted;
import org.vatchain.proto.gov.MsgVoteWeightedResponse;
import org.vatchain.proto.gov.WeightedVoteOption;

/** The messages of {@code cosmos.gov.v1}. */
record GovMessages(Authority authority, Proposing proposing) {
  void addTo(Registry registry) {
    registry.message(
        MessageType.of(
            MsgSubmitProposal.getDefaultInstance(),
            "cosmos-sdk/v1/MsgSubmitProposal",
            "proposer",
            proposing::submit));
    MsgCancelProposal cancel = MsgCancelProposal.getDefaultInstance();
    registry.message(
        MessageType.of(cancel, MessageType.urlOf(cancel), "proposer", proposing::cancel));
    registry.message(
        MessageType.of(
            MsgDeposit.getDefaultInstance(),
            "cosmos-sdk/v1/MsgDeposit",
            "depositor",
            (message, context) -> {
              deposit(context, message.getProposalId(), message.getAmountList());
              return MsgDepositResponse.getDefaultInstance();
            }));
    registry.message(
        MessageType.of(
            MsgVote.getDefaultInstance(),
            "cosmos-sdk/v1/MsgVote",
            "voter",
            (message, context) -> {
              List<WeightedVoteOption> options = Ballots.wholly(message.getOptionValue());
              Ballots.cast(context, message.getProposalId(), options, message.getMetadata());
              return MsgVoteResponse.getDefaultInstance();
            }));
    registry.message(
        MessageType.of(
            MsgVoteWeighted.getDefaultInstance(),
            "cosmos-sdk/v1/MsgVoteWeighted",
            "voter",
            (message, context) -> {
              Ballots.cast(
                  context,
                  message.getProposalId(),
                  message.getOptionsList(),
                  message.getMetadata());
              return MsgVoteWeightedResponse.getDefaultInstance();
            }));
    registry.message(
        MessageType.of(
            MsgExecLegacyContent.getDefaultInstance(),
            "cosmos-sdk/v1/MsgExecLegacyContent",
            "authority",
            this::runContent));
    registry.message(
        MessageType.of(
            MsgUpdateParams.getDefaultInstance(),
            "cosmos-sdk/x/gov/v1/MsgUpdateParams",
            "authority",
            this::updateParams));
  }

  void deposit(MessageContext context, long id, List<Coin> given) {
    Coins amount = ErrorCode.INVALID_COINS.unlessValid("amount", () -> Coins.fromProto(given));
    if (amount.isEmpty()) {
      throw ErrorCode.INVALID_COINS.because("there are no coins to deposit");
    } else if (proposing.deposits().add(context, id, amount)) {
      context.events().emit("proposal_deposit", "voting_period_start", id);
    }
  }

  private MsgExecLegacyContentResponse runContent(
      MsgExecLegacyContent message, MessageContext context) {
    proposing.checkMessage(context, message);
    LegacyContent.messagesOf(context, message.getContent(), proposing.contents())
        .forEach(context::dispatch);
    return MsgExecLegacyContentResponse.getDefaultInstance();
  }

  private MsgUpdateParamsResponse updateParams(MsgUpdateParams message, MessageContext context) {
    GovParams.STORED.update(message.getParams(), authority, context);
    return MsgUpdateParamsResponse.getDefaultInstance();
  }
}
