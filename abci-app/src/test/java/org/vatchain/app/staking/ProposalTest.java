package org.vatchain.app.staking;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.staking.VotingChain.ALICE;
import static org.vatchain.app.staking.VotingChain.BOB;
import static org.vatchain.app.staking.VotingChain.FIRST;
import static org.vatchain.app.staking.VotingChain.MILLION;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.util.Timestamps;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.agoric.Bridged;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.genesis.StakedGenesis;
import org.vatchain.app.swingset.SwingsetParams;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.modules.gov.GovModule;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.proto.abci.Event;
import org.vatchain.proto.abci.RequestInitChain;
import org.vatchain.proto.authz.MsgExec;
import org.vatchain.proto.authz.MsgGrant;
import org.vatchain.proto.bank.MsgSend;
import org.vatchain.proto.gov.MsgDeposit;
import org.vatchain.proto.gov.MsgSubmitProposal;
import org.vatchain.proto.gov.MsgVote;
import org.vatchain.proto.gov.ProposalStatus;
import org.vatchain.proto.gov.VoteOption;
import org.vatchain.proto.staking.AuthorizationType;
import org.vatchain.proto.staking.BondStatus;
import org.vatchain.proto.staking.StakeAuthorization;
import org.vatchain.proto.swingset.CoreEvalProposal;
import org.vatchain.proto.swingset.MsgInstallBundle;
import org.vatchain.proto.upgrade.MsgSoftwareUpgrade;
import org.vatchain.proto.upgrade.Plan;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.MsgUpdateParams;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;

/** What proposals do to this chain's own modules. {@link OracleTest} holds the rest to the SDK. */
class ProposalTest {
  private static final String GOV = GovModule.ACCOUNT.toString();
  private static final Coins DEPOSIT = Coins.parse("10000000ubld");
  private static final int CROWD = 7000;
  private static final String SHORT_PERIODS =
      "{\"voting_period\": \"3s\", \"expedited_voting_period\": \"1s\"}";
  private static final Genesis GOVERNED =
      StakedGenesis.withParams(
          VotingChain.STAKED.withAuthority(GovModule.ACCOUNT), "gov", SHORT_PERIODS);

  @TempDir Path directory;

  @Test
  void oneProposalSetsParametersPlansAnUpgradeAndDeploys() {
    Bundle greeter = Bundler.bundle(List.of(Path.of("src/test/js/greeter.js"))).get(0);
    try (VotingChain chain = new VotingChain(directory, GOVERNED)) {
      chain.run(
          BOB,
          proposal(
              lanes(3),
              MsgSoftwareUpgrade.newBuilder()
                  .setAuthority(GOV)
                  .setPlan(Plan.newBuilder().setName("v9").setHeight(1000))
                  .build(),
              MsgInstallBundle.newBuilder()
                  .setSubmitter(GovModule.ACCOUNT.toByteString())
                  .setBundle(greeter.json().text())
                  .build(),
              MsgDeploy.newBuilder()
                  .setSender(GOV)
                  .setName("greeter")
                  .setBundleId(greeter.id())
                  .build()));
      assertThat(pass(chain, 1).path("status").asText()).isEqualTo("PROPOSAL_STATUS_PASSED");
      chain.blocks(3);

      assertThat(chain.get("/vatchain/v1/params").at("/params/lanes").asInt()).isEqualTo(3);
      assertThat(chain.get("/cosmos/upgrade/v1beta1/current_plan").toString()).contains("v9");
      assertThat(chain.get("/vatchain/v1/vats/greeter").at("/vat/published").asBoolean()).isTrue();
    }
  }

  @Test
  void aMessageThatFailsUndoesTheOthersAndItsLogStaysOutOfTheState() {
    try (VotingChain chain = new VotingChain(directory, GOVERNED)) {
      chain.run(BOB, proposal(lanes(3), spend("999999999999ubld")));
      assertThat(pass(chain, 1).path("failed_reason").asText())
          .isEqualTo(
              "msg 1 (/cosmos.bank.v1beta1.MsgSend) failed on execution: insufficient funds");
      assertThat(chain.get("/vatchain/v1/params").at("/params/lanes").asInt()).isNotEqualTo(3);
    }
  }

  @Test
  void twoOpenProposalsEachChangeOnlyTheirOwnParameter() {
    MsgUpdateParams.Builder other = lanes(9).toBuilder().addOnly("outcome_blocks");
    other.getParamsBuilder().setOutcomeBlocks(77);
    try (VotingChain chain = new VotingChain(directory, GOVERNED)) {
      chain.run(
          BOB, proposal(lanes(3).toBuilder().addOnly("lanes").build()), proposal(other.build()));
      chain.run(FIRST, yes(2));
      pass(chain, 1);
      JsonNode params = chain.get("/vatchain/v1/params").path("params");
      assertThat(params.path("lanes").asInt()).isEqualTo(3);
      assertThat(params.path("outcome_blocks").asInt()).isEqualTo(77);
    }
  }

  @Test
  void spendingAnotherProposalsDepositDoesNotStopTheChain() {
    try (VotingChain chain = new VotingChain(directory, GOVERNED)) {
      chain.run(BOB, proposal(spend("4000000ubld")));
      chain.run(BOB, proposal(lanes(3)));
      assertThat(pass(chain, 1).path("status").asText()).isEqualTo("PROPOSAL_STATUS_PASSED");
      chain.block();
      assertThat(
              chain.get("/cosmos/gov/v1/proposals?proposal_status=4").at("/proposals/0/id").asInt())
          .isEqualTo(2);
      assertThat(chain.balance(GovModule.ACCOUNT)).isZero();
    }
  }

  @Test
  void itsMessagesPayForVatWorkAndMustBeGovsOwn() {
    Message call = TestChain.call(BOB.key(), "count", "[]").setSender(GOV).build();
    try (VotingChain chain = new VotingChain(directory, GOVERNED)) {
      ByteString unpaid =
          new TxSigner(BOB.key(), TestChain.CHAIN_ID, 2)
              .sign(
                  TxSigner.body(List.of(proposal(call, call)), ""),
                  0,
                  TxSigner.fee(900_000, Coins.parse("1999ubld")));
      assertThat(chain.block(unpaid).getTxResults(0).getLog()).contains("fees for vat work");
      assertThat(
              chain.log(BOB, proposal(TestChain.send(ALICE.key(), BOB.key().address(), "1ubld"))))
          .contains("expected gov account as only signer");
    }
  }

  @Test
  void agoricsCoreEvalProposalRuns() {
    String steps =
        List.of(Bridged.give(BOB.key().address(), 7, "uist")).toString().replace('\'', '"');
    try (VotingChain chain = new VotingChain(directory, Bridged.addTo(GOVERNED))) {
      assertThat(chain.log(BOB, coreEval("{", steps))).contains("the permit is not valid JSON");
      chain.run(BOB, coreEval("true", steps));
      assertThat(pass(chain, 1).at("/messages/0/content/evals/0/js_code").asText())
          .isEqualTo(steps);
      chain.blocks(3);
      assertThat(chain.node.abci().balances(BOB.key().address()).amountOf("uist")).isEqualTo(1007);
    }
  }

  @Test
  void aVoteGoesOnInAChainThatStartsFromAnExport(@TempDir Path other) {
    RequestInitChain.Builder next;
    try (VotingChain chain = new VotingChain(directory, GOVERNED)) {
      chain.run(BOB, proposal(lanes(3)));
      chain.run(FIRST, yes(1));
      next =
          TestChain.initChain(Genesis.fromJson(chain.export()))
              .setTime(Timestamps.fromSeconds(TestChain.GENESIS_SECONDS + chain.node.height()));
    }
    try (VotingChain chain = new VotingChain(other, next.build())) {
      chain.blocks(4);
      assertThat(chain.get("/vatchain/v1/params").at("/params/lanes").asInt()).isEqualTo(3);
    }
  }

  @Test
  void largeCountsThatAreDueTogetherTakeABlockEach() {
    var gov = org.vatchain.proto.gov.GenesisState.newBuilder().setStartingProposalId(3);
    for (long id = 1; id <= 2; id++) {
      gov.addProposalsBuilder()
          .setId(id)
          .setStatus(ProposalStatus.PROPOSAL_STATUS_VOTING_PERIOD)
          .setVotingEndTime(Timestamps.fromSeconds(TestChain.GENESIS_SECONDS + 2));
    }
    for (int i = 0; i < 2000; i++) {
      gov.addVotesBuilder()
          .setProposalId(1)
          .setVoter(Address.ofModule("voter" + i).toString())
          .addOptionsBuilder()
          .setOption(VoteOption.VOTE_OPTION_YES)
          .setWeight("1");
    }
    try (VotingChain chain = new VotingChain(directory, withGov(gov))) {
      assertThat(List.of(chain.block(), chain.block()))
          .allSatisfy(
              block ->
                  assertThat(block.getEventsList())
                      .extracting(Event::getType)
                      .containsOnlyOnce("active_proposal"));
    }
  }

  @Test
  void aLongCountGivesTheTallyOfTheMomentAtWhichTheVoteEnded() {
    try (VotingChain chain = new VotingChain(directory, crowded(false))) {
      chain.run(
          BOB, BOB.delegate(FIRST.operator(), 7 * MILLION), vote(BOB, VoteOption.VOTE_OPTION_NO));
      chain.run(FIRST, yes(1));
      JsonNode tally = chain.get("/cosmos/gov/v1/proposals/1/tally").path("tally");
      assertThat(tally.path("no_count").asLong()).isEqualTo(7 * MILLION);
      assertThat(tally.path("yes_count").asLong()).isEqualTo(30 * MILLION);
      chain.block();

      // Bob is yet to be counted, and would now outvote the first validator.
      chain.run(
          BOB,
          BOB.delegate(FIRST.operator(), 40 * MILLION),
          BOB.delegate(FIRST.operator(), 1),
          BOB.delegate(ALICE.operator(), 40 * MILLION));
      assertThat(chain.log(ALICE, vote(ALICE, VoteOption.VOTE_OPTION_NO)))
          .contains("not in its voting period");
      assertThat(chain.get("/cosmos/gov/v1/proposals/1/tally").path("tally")).isEqualTo(tally);
      assertThat(chain.export().at("/gov/votes")).hasSize(CROWD + 2);
      chain.block();

      JsonNode decided = chain.get("/cosmos/gov/v1/proposals/1").path("proposal");
      assertThat(decided.path("status").asText()).isEqualTo("PROPOSAL_STATUS_PASSED");
      assertThat(decided.path("final_tally_result")).isEqualTo(tally);
      assertThat(chain.get("/cosmos/gov/v1/proposals/1/votes").path("votes")).isEmpty();
      assertThat(chain.export().at("/gov/votes")).isEmpty();
      chain.blocks(3);
      assertThat(keysOfGov(chain))
          .noneMatch(key -> key.matches("(?s).*(vote|count|stake|discarded)/.*"));
    }
  }

  @Test
  void aVoteInTheSecondRoundOutlastsTheRemovalOfTheFirst() {
    Genesis slow =
        StakedGenesis.withParams(
            crowded(true),
            "gov",
            "{\"voting_period\": \"14s\", \"expedited_voting_period\": \"4s\"}");
    try (VotingChain chain = new VotingChain(directory, slow)) {
      chain.blocks(6);
      assertThat(chain.get("/cosmos/gov/v1/proposals/1").at("/proposal/expedited").asBoolean(true))
          .isFalse();
      chain.run(FIRST, yes(1));
      assertThat(chain.get("/cosmos/gov/v1/proposals/1/votes").path("votes")).hasSize(1);
      chain.blocks(6);
      assertThat(finalYesCount(chain, 1)).isEqualTo(30 * MILLION);
    }
  }

  @Test
  void aProposalThatHasAllItsDepositorsCanStillBeginItsVoting() {
    var gov = org.vatchain.proto.gov.GenesisState.newBuilder().setStartingProposalId(2);
    gov.addProposalsBuilder()
        .setId(1)
        .setStatus(ProposalStatus.PROPOSAL_STATUS_DEPOSIT_PERIOD)
        .setDepositEndTime(Timestamps.fromSeconds(TestChain.GENESIS_SECONDS + 100));
    for (int i = 0; i < 1000; i++) {
      gov.addDepositsBuilder()
          .setProposalId(1)
          .setDepositor(Address.ofModule("depositor" + i).toString())
          .addAmount(BOB.coin(1));
    }
    Genesis full =
        StakedGenesis.withParams(withGov(gov), "gov", SHORT_PERIODS)
            .withAccount(GovModule.ACCOUNT, Coins.parse("1000ubld"));
    MsgDeposit.Builder deposit =
        MsgDeposit.newBuilder().setProposalId(1).setDepositor(BOB.address());
    try (VotingChain chain = new VotingChain(directory, full)) {
      assertThat(chain.log(BOB, deposit.clone().addAmount(BOB.coin(MILLION)).build()))
          .contains("at most 1000 depositors");
      chain.run(BOB, deposit.addAllAmount(DEPOSIT.toProto()).build());
      assertThat(pass(chain, 1).path("status").asText()).isEqualTo("PROPOSAL_STATUS_PASSED");
      assertThat(chain.balance(Address.ofModule("depositor999"))).isOne();
    }
  }

  @Test
  void aValidatorThatIsOutrankedAsTheVoteEndsStillCounts() {
    Genesis twoSeats = StakedGenesis.withParams(GOVERNED, "staking", "{\"max_validators\": 2}");
    try (VotingChain chain = new VotingChain(directory, twoSeats)) {
      chain.run(BOB, proposal(lanes(3)));
      chain.run(ALICE, yes(1).toBuilder().setVoter(ALICE.address()).build());
      chain.block();
      chain.run(BOB, BOB.create(Staker.consensusKey(2), 20 * MILLION, "0"));
      assertThat(chain.powers().values()).containsExactlyInAnyOrder(30L, 20L);
      assertThat(finalYesCount(chain, 1)).isEqualTo(10 * MILLION);
    }
  }

  @Test
  void aCountDoesNotReadAllOfAVotersStakeWithValidatorsThatAreNotBonded() {
    int unbonded = 2000;
    var staking = org.vatchain.proto.staking.GenesisState.newBuilder();
    for (int i = 0; i < unbonded; i++) {
      String operator = Address.ofModule("operator" + i).toString(Candidate.KIND);
      staking
          .addValidatorsBuilder()
          .setOperatorAddress(operator)
          .setConsensusPubkey(new ConsensusKey(Hash.of(operator.getBytes(UTF_8)).bytes()).toAny())
          .setStatus(BondStatus.BOND_STATUS_UNBONDED)
          .setJailed(true)
          .setTokens("1")
          .setDelegatorShares(Dec.ONE.toWire())
          .setMinSelfDelegation("1");
      staking
          .addDelegationsBuilder()
          .setDelegatorAddress(BOB.address())
          .setValidatorAddress(operator)
          .setShares(Dec.ONE.toWire());
    }
    Genesis scattered =
        GOVERNED
            .withOther("staking", TestChain.RULES.json().write(staking.build()))
            .withAccount(
                Address.ofModule("not_bonded_tokens_pool"), Coins.parse(unbonded + "ubld"));
    try (VotingChain chain = new VotingChain(directory, scattered)) {
      chain.run(
          BOB,
          proposal(lanes(3)),
          proposal(lanes(4)),
          BOB.delegate(FIRST.operator(), 5),
          BOB.delegate(ALICE.operator(), 7),
          yes(1).toBuilder().setVoter(BOB.address()).build());
      chain.blocks(2);
      // After 2,000 reads, the second would be left to the next block.
      assertThat(chain.block().getEventsList())
          .filteredOn(event -> event.getType().equals("active_proposal"))
          .hasSize(2);
      assertThat(finalYesCount(chain, 1)).isEqualTo(12);
    }
  }

  @Test
  void aRefusalNamesWhatIsMissing() {
    try (VotingChain chain = new VotingChain(directory, GOVERNED)) {
      assertThat(chain.log(BOB, lanes(3).toBuilder().setAuthority(BOB.address()).build()))
          .contains("that is gov, so make a proposal");
      assertThat(chain.log(ALICE, ALICE.delegate(BOB.operator(), 1)))
          .contains(BOB.address() + " operates none");
      assertThat(chain.log(BOB, BOB.undelegate(ALICE.operator(), 1)))
          .contains(BOB.address() + " has no stake with " + ALICE.operator());
    }
  }

  @Test
  void aChainWithNoStakeTakesNoProposal() {
    try (VotingChain chain = new VotingChain(directory, TestChain.GENESIS)) {
      assertThat(chain.log(BOB, proposal(lanes(3)))).contains("an authority runs this chain");
    }
  }

  @Test
  void aGranteeStakesUpToItsLimitWithValidatorsThatAreNotDenied() {
    StakeAuthorization.Builder stake =
        StakeAuthorization.newBuilder()
            .setAuthorizationType(AuthorizationType.AUTHORIZATION_TYPE_DELEGATE)
            .setMaxTokens(BOB.coin(5));
    stake.getDenyListBuilder().addAddress(FIRST.operator());
    MsgGrant.Builder grant =
        MsgGrant.newBuilder().setGranter(BOB.address()).setGrantee(ALICE.address());
    grant.getGrantBuilder().setAuthorization(Any.pack(stake.build(), "/"));
    try (VotingChain chain = new VotingChain(directory, GOVERNED)) {
      chain.run(BOB, grant.build());
      assertThat(chain.log(ALICE, delegateForBob(Ascii.toUpperCase(FIRST.operator()), 1)))
          .contains("cannot delegate");
      assertThat(chain.log(ALICE, delegateForBob(ALICE.operator(), 6))).contains("spend limit");
      chain.run(ALICE, delegateForBob(ALICE.operator(), 5));
      assertThat(chain.log(ALICE, delegateForBob(ALICE.operator(), 1)))
          .contains("authorization not found");
    }
  }

  /** A vote that ends in block 4. Its voters have no stake, and take four blocks to count. */
  private static Genesis crowded(boolean expedited) {
    var gov = org.vatchain.proto.gov.GenesisState.newBuilder().setStartingProposalId(2);
    gov.addProposalsBuilder()
        .setId(1)
        .setExpedited(expedited)
        .setStatus(ProposalStatus.PROPOSAL_STATUS_VOTING_PERIOD)
        .setVotingStartTime(Timestamps.fromSeconds(TestChain.GENESIS_SECONDS))
        .setVotingEndTime(Timestamps.fromSeconds(TestChain.GENESIS_SECONDS + 4));
    for (int i = 0; i < CROWD; i++) {
      // These sort before every real account.
      Address voter = new Address(Bytes.wrap(ByteBuffer.allocate(20).putInt(16, i).array()));
      gov.addVotesBuilder()
          .setProposalId(1)
          .setVoter(voter.toString())
          .addOptionsBuilder()
          .setOption(VoteOption.VOTE_OPTION_NO)
          .setWeight("1");
    }
    return withGov(gov);
  }

  private static Genesis withGov(org.vatchain.proto.gov.GenesisState.Builder gov) {
    return GOVERNED.withOther("gov", (ObjectNode) TestChain.RULES.json().write(gov.build()));
  }

  private static List<String> keysOfGov(VotingChain chain) {
    StoreMap<Bytes> all = StoreMap.of(new StoreKey("proposals", 15), "", Bytes.class);
    try (StoreView state = chain.node.node().chain().view(0)) {
      return all.allIds(state).stream().map(Bytes::escaped).toList();
    }
  }

  private static MsgVote vote(Staker voter, VoteOption option) {
    return yes(1).toBuilder().setVoter(voter.address()).setOption(option).build();
  }

  private static MsgExec delegateForBob(String validator, long tokens) {
    return MsgExec.newBuilder()
        .setGrantee(ALICE.address())
        .addMsgs(Any.pack(BOB.delegate(validator, tokens), "/"))
        .build();
  }

  /** Gives the proposal as it is after its voting period. */
  private static JsonNode pass(VotingChain chain, long id) {
    chain.run(FIRST, yes(id));
    while (true) {
      JsonNode proposal = chain.get("/cosmos/gov/v1/proposals/" + id).path("proposal");
      if (!proposal.path("status").asText().endsWith("VOTING_PERIOD")) {
        return proposal;
      }
      assertThat(chain.node.height()).isLessThan(20);
      chain.block();
    }
  }

  private static long finalYesCount(VotingChain chain, long id) {
    return chain
        .get("/cosmos/gov/v1/proposals/" + id)
        .at("/proposal/final_tally_result/yes_count")
        .asLong();
  }

  private static MsgVote yes(long id) {
    return MsgVote.newBuilder()
        .setProposalId(id)
        .setVoter(FIRST.address())
        .setOption(VoteOption.VOTE_OPTION_YES)
        .build();
  }

  private static MsgSubmitProposal proposal(Message... messages) {
    return MsgSubmitProposal.newBuilder()
        .setProposer(BOB.address())
        .setTitle("A change")
        .setSummary("For the better")
        .addAllInitialDeposit(DEPOSIT.toProto())
        .addAllMessages(TxSigner.body(List.of(messages), "").getMessagesList())
        .build();
  }

  private static Message coreEval(String permits, String code) {
    CoreEvalProposal.Builder content =
        CoreEvalProposal.newBuilder().setTitle("Give").setDescription("Seven");
    content.addEvalsBuilder().setJsonPermits(permits).setJsCode(code);
    return org.vatchain.proto.legacygov.MsgSubmitProposal.newBuilder()
        .setProposer(BOB.address())
        .addAllInitialDeposit(DEPOSIT.toProto())
        .setContent(Any.pack(content.build(), "/"))
        .build();
  }

  private static MsgUpdateParams lanes(int count) {
    return MsgUpdateParams.newBuilder()
        .setAuthority(GOV)
        .setParams(SwingsetParams.DEFAULT.toProto().toBuilder().setLanes(count))
        .build();
  }

  private static MsgSend spend(String coins) {
    return TestChain.send(BOB.key(), BOB.key().address(), coins).toBuilder()
        .setFromAddress(GOV)
        .build();
  }
}
