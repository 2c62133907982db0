package org.vatchain.modules.gov;

import com.google.protobuf.Any;
import com.google.protobuf.Message;
import java.util.List;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.proto.gov.MsgExecLegacyContent;
import org.vatchain.proto.gov.WeightedVoteOption;
import org.vatchain.proto.legacygov.MsgDeposit;
import org.vatchain.proto.legacygov.MsgDepositResponse;
import org.vatchain.proto.legacygov.MsgSubmitProposal;
import org.vatchain.proto.legacygov.MsgSubmitProposalResponse;
import org.vatchain.proto.legacygov.MsgVote;
import org.vatchain.proto.legacygov.MsgVoteResponse;
import org.vatchain.proto.legacygov.MsgVoteWeighted;
import org.vatchain.proto.legacygov.MsgVoteWeightedResponse;

/** The messages of {@code cosmos.gov.v1beta1}, each as its successor. */
record LegacyMessages(GovMessages current) {
  void addTo(Registry registry) {
    current.proposing().contents().forEach(kind -> registry.heldType(kind.prototype()));
    registry.message(
        MessageType.of(
            MsgSubmitProposal.getDefaultInstance(),
            "cosmos-sdk/MsgSubmitProposal",
            "proposer",
            this::submit));
    registry.message(
        MessageType.of(
            MsgDeposit.getDefaultInstance(),
            "cosmos-sdk/MsgDeposit",
            "depositor",
            (message, context) -> {
              current.deposit(context, message.getProposalId(), message.getAmountList());
              return MsgDepositResponse.getDefaultInstance();
            }));
    registry.message(
        MessageType.of(
            MsgVote.getDefaultInstance(),
            "cosmos-sdk/MsgVote",
            "voter",
            (message, context) -> {
              Ballots.cast(
                  context, message.getProposalId(), Ballots.wholly(message.getOptionValue()), "");
              return MsgVoteResponse.getDefaultInstance();
            }));
    registry.message(
        MessageType.of(
            MsgVoteWeighted.getDefaultInstance(),
            "cosmos-sdk/MsgVoteWeighted",
            "voter",
            LegacyMessages::voteWeighted));
  }

  private MsgSubmitProposalResponse submit(MsgSubmitProposal message, MessageContext context) {
    MsgExecLegacyContent exec =
        MsgExecLegacyContent.newBuilder()
            .setContent(message.getContent())
            .setAuthority(GovModule.ACCOUNT.toString())
            .build();
    current.proposing().checkMessage(context, exec);
    Message content = context.unpack(message.getContent());
    var proposal =
        org.vatchain.proto.gov.MsgSubmitProposal.newBuilder()
            .addMessages(Any.pack(exec, "/"))
            .addAllInitialDeposit(message.getInitialDepositList())
            .setTitle(LegacyContent.titleOf(content))
            .setSummary(LegacyContent.descriptionOf(content));
    return MsgSubmitProposalResponse.newBuilder()
        .setProposalId(current.proposing().submit(proposal.build(), context).getProposalId())
        .build();
  }

  private static MsgVoteWeightedResponse voteWeighted(
      MsgVoteWeighted message, MessageContext context) {
    List<WeightedVoteOption> options =
        message.getOptionsList().stream()
            .map(
                each ->
                    WeightedVoteOption.newBuilder()
                        .setOptionValue(each.getOptionValue())
                        .setWeight(Dec.fromWire(each.getWeight()).toString())
                        .build())
            .toList();
    Ballots.cast(context, message.getProposalId(), options, "");
    return MsgVoteWeightedResponse.getDefaultInstance();
  }
}
