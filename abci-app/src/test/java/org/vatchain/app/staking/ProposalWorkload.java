package org.vatchain.app.staking;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.Any;
import com.google.protobuf.Message;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.vatchain.app.testing.AbciClient;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.proto.base.PageRequest;
import org.vatchain.proto.gov.MsgCancelProposal;
import org.vatchain.proto.gov.MsgDeposit;
import org.vatchain.proto.gov.MsgSubmitProposal;
import org.vatchain.proto.gov.MsgVote;
import org.vatchain.proto.gov.MsgVoteWeighted;
import org.vatchain.proto.gov.Proposal;
import org.vatchain.proto.gov.ProposalStatus;
import org.vatchain.proto.gov.QueryGrpc;
import org.vatchain.proto.gov.QueryProposalsRequest;
import org.vatchain.proto.gov.VoteOption;

/** Random proposals to change the staking modules' parameters, and deposits and votes for them. */
record ProposalWorkload(Random random, AbciClient chain) {
  /** In full, since wasmd's defaults differ. */
  static final String FIRST_PARAMS =
      """
      {"staking": {"unbonding_time": "60s", "max_validators": 6, "max_entries": 3, "historical_entries": 1,
                   "bond_denom": "stake", "min_commission_rate": "0.03"},
       "distribution": {"community_tax": "0.021", "withdraw_addr_enabled": true},
       "slashing": {"signed_blocks_window": "15", "min_signed_per_window": "0.5",
                    "downtime_jail_duration": "20s", "slash_fraction_double_sign": "0.0713",
                    "slash_fraction_downtime": "0.013"},
       "mint": {"mint_denom": "stake", "inflation_rate_change": "0.9", "inflation_max": "0.2",
                "inflation_min": "0.07", "goal_bonded": "0.67", "blocks_per_year": "7777777"},
       "gov": {"min_deposit": [{"denom": "stake", "amount": "1000"}], "max_deposit_period": "40s",
               "expedited_min_deposit": [{"denom": "stake", "amount": "1500"}], "quorum": "0.1",
               "voting_period": "90s", "expedited_voting_period": "45s"}}
      """;

  static QueryProposalsRequest latest(int count) {
    return QueryProposalsRequest.newBuilder()
        .setPagination(PageRequest.newBuilder().setReverse(true).setLimit(count))
        .build();
  }

  Message message(Staker staker) {
    List<Long> open =
        chain.query(QueryGrpc.getProposalsMethod(), latest(5), 0).getProposalsList().stream()
            .filter(
                each -> each.getStatusValue() <= ProposalStatus.PROPOSAL_STATUS_VOTING_PERIOD_VALUE)
            .map(Proposal::getId)
            .toList();
    if (open.isEmpty() || random.nextInt(25) == 0) {
      return MsgSubmitProposal.newBuilder()
          .setProposer(staker.address())
          .setTitle("A change")
          .setSummary("Of parameters")
          .setExpedited(random.nextInt(4) == 0)
          .addInitialDeposit(staker.coin(random.nextInt(1, 3000)))
          .addMessages(Any.pack(change(), "/"))
          .build();
    }
    long id = open.get(random.nextInt(open.size()));
    return switch (random.nextInt(12)) {
      case 0 ->
          MsgCancelProposal.newBuilder().setProposalId(id).setProposer(staker.address()).build();
      case 1, 2 ->
          MsgDeposit.newBuilder()
              .setProposalId(id)
              .setDepositor(staker.address())
              .addAmount(staker.coin(random.nextInt(1, 900)))
              .build();
      case 3, 4 -> {
        Dec part = fraction(1000);
        MsgVoteWeighted.Builder vote =
            MsgVoteWeighted.newBuilder().setProposalId(id).setVoter(staker.address());
        vote.addOptionsBuilder().setOption(VoteOption.VOTE_OPTION_YES).setWeight(part.toString());
        vote.addOptionsBuilder()
            .setOptionValue(random.nextInt(1, 5))
            .setWeight(Dec.ONE.minus(part).toString());
        yield vote.build();
      }
      default ->
          MsgVote.newBuilder()
              .setProposalId(id)
              .setVoter(staker.address())
              .setOptionValue(Math.max(1, random.nextInt(-4, 5)))
              .build();
    };
  }

  /** Some are out of range, so that the proposal passes and then fails. */
  private Message change() {
    return switch (random.nextInt(4)) {
      case 0 ->
          update(
              org.vatchain.proto.staking.MsgUpdateParams.getDefaultInstance(),
              "staking",
              params ->
                  params
                      .put("max_validators", random.nextInt(9))
                      .put("unbonding_time", random.nextInt(30, 120) + "s"));
      case 1 ->
          update(
              org.vatchain.proto.distribution.MsgUpdateParams.getDefaultInstance(),
              "distribution",
              params ->
                  params
                      .put("community_tax", fraction(1100).toString())
                      .put("base_proposer_reward", "0")
                      .put("bonus_proposer_reward", "0")
                      .put("withdraw_addr_enabled", random.nextBoolean()));
      case 2 ->
          update(
              org.vatchain.proto.slashing.MsgUpdateParams.getDefaultInstance(),
              "slashing",
              params ->
                  params
                      .put("signed_blocks_window", random.nextInt(8, 30))
                      .put(
                          "slash_fraction_double_sign",
                          random.nextInt(4) == 0 ? "1" : fraction(500).toString()));
      default ->
          update(
              org.vatchain.proto.mint.MsgUpdateParams.getDefaultInstance(),
              "mint",
              params ->
                  params.put(
                      "goal_bonded",
                      new Dec(BigInteger.valueOf(random.nextLong(1, 200_000_000_000_000L)))
                          .toString()));
    };
  }

  private static Message update(
      Message prototype, String module, UnaryOperator<ObjectNode> change) {
    ObjectNode json = Json.object().put("authority", Address.ofModule("gov").toString());
    json.set("params", change.apply((ObjectNode) Json.parse("params", FIRST_PARAMS).path(module)));
    return TestChain.RULES.json().read(json, prototype);
  }

  private Dec fraction(int thousandths) {
    return new Dec(BigInteger.valueOf(random.nextLong(thousandths * 1_000_000_000_000_000L)));
  }
}
