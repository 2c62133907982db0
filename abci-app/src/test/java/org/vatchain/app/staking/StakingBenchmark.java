package org.vatchain.app.staking;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.math.Quantiles;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.genesis.StakedGenesis;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Span;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.proto.abci.CommitInfo;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.RequestInitChain;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.gov.ProposalStatus;
import org.vatchain.proto.gov.VoteOption;
import org.vatchain.proto.staking.BondStatus;
import org.vatchain.proto.staking.GenesisState;
import org.vatchain.proto.staking.MsgCreateValidator;

/** The time of an empty block, on a durable disk, with one validator and with a large chain's. */
final class StakingBenchmark {
  private static final int WARMING_BLOCKS = 1100;
  private static final int BLOCKS = 300;

  @TempDir Path directory;

  @Test
  void delegatorsAndValidatorsAddLittleToABlock() {
    try (Timed small = new Timed(directory.resolve("small"), 1, 1);
        Timed large = new Timed(directory.resolve("large"), 150, 100_000)) {
      // They take turns, so that both meet the same noise. By then old heights are being pruned.
      for (int height = 1; height <= WARMING_BLOCKS + BLOCKS; height++) {
        small.block(height);
        large.block(height);
      }
      System.out.printf(
          "an empty block, median and mean ms: %.1f and %.1f with 1 validator, %.1f and %.1f with 150%n",
          small.median(), small.mean(), large.median(), large.mean());
      assertThat(large.mean() - small.mean()).isLessThan(20);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {10_000, 100_000})
  void noBlockOfACountGrowsWithTheVoters(int voters) {
    Timestamp end = Timestamps.fromSeconds(TestChain.GENESIS_SECONDS + 3);
    var gov = org.vatchain.proto.gov.GenesisState.newBuilder().setStartingProposalId(2);
    gov.addProposalsBuilder()
        .setId(1)
        .setStatus(ProposalStatus.PROPOSAL_STATUS_VOTING_PERIOD)
        .setVotingEndTime(end);
    for (int i = 0; i < voters; i++) {
      gov.addVotesBuilder()
          .setProposalId(1)
          .setVoter(Address.ofModule("delegator" + i).toString())
          .addOptionsBuilder()
          .setOption(VoteOption.VOTE_OPTION_YES)
          .setWeight("1");
    }
    ObjectNode votes = (ObjectNode) TestChain.RULES.json().write(gov.build());
    try (TestChain chain =
        TestChain.start(
            directory, TestChain.CONFIG, genesis(150, voters).withOther("gov", votes))) {
      chain.block();
      List<Long> millis = new ArrayList<>();
      for (boolean passed = false; !passed; ) {
        assertThat(millis.size()).isLessThan(voters / 900);
        long start = Span.nowMicros();
        ResponseFinalizeBlock block = chain.block();
        millis.add(Span.since(start).micros() / 1000);
        passed = block.toString().contains("proposal_passed");
      }
      System.out.printf(
          "%s votes take %s blocks, of %.0f ms at the median and %s at most%n",
          voters, millis.size(), Quantiles.median().compute(millis), Collections.max(millis));
    }
  }

  private static final class Timed implements AutoCloseable {
    private final TestChain chain;
    private final CommitInfo votes;
    private final List<Double> millis = new ArrayList<>();

    Timed(Path home, int validators, int delegations) {
      chain = new TestChain(home, TestChain.CONFIG, Disk.DURABLE);
      RequestInitChain genesis = TestChain.initChain(genesis(validators, delegations)).build();
      votes =
          new VotingSets(chain.abci().initChain(genesis).getValidatorsList())
              .lastCommit(2, key -> true);
      assertThat(votes.getVotesCount()).isEqualTo(validators);
    }

    void block(long height) {
      RequestFinalizeBlock request =
          TestChain.blockAt(height, List.of()).toBuilder().setDecidedLastCommit(votes).build();
      long start = Span.nowMicros();
      chain.abci().call(request);
      chain.abci().commit();
      if (height > WARMING_BLOCKS) {
        millis.add((double) Span.since(start).micros() / 1000);
      }
    }

    double median() {
      return Quantiles.median().compute(millis);
    }

    double mean() {
      return millis.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
    }

    @Override
    public void close() {
      chain.close();
    }
  }

  private static Genesis genesis(int validators, int delegations) {
    GenesisState.Builder staking = GenesisState.newBuilder();
    long[] tokens = new long[validators];
    for (int i = 0; i < delegations; i++) {
      long amount = VotingChain.MILLION + i;
      tokens[i % validators] += amount;
      staking
          .addDelegationsBuilder()
          .setDelegatorAddress(Address.ofModule("delegator" + i).toString())
          .setValidatorAddress(operator(i % validators))
          .setShares(Dec.of(amount).toWire());
    }
    for (int i = 0; i < validators; i++) {
      MsgCreateValidator model = VotingChain.ALICE.create(Staker.consensusKey(i), 1, "0.05");
      staking
          .addValidatorsBuilder()
          .setOperatorAddress(operator(i))
          .setConsensusPubkey(model.getPubkey())
          .setStatus(BondStatus.BOND_STATUS_BONDED)
          .setTokens(Long.toString(tokens[i]))
          .setDelegatorShares(Dec.of(tokens[i]).toWire())
          .setDescription(model.getDescription())
          .setMinSelfDelegation("1")
          .getCommissionBuilder()
          .setCommissionRates(model.getCommission());
    }
    Genesis genesis =
        TestChain.GENESIS
            .withAccount(
                Address.ofModule("bonded_tokens_pool"),
                Coins.parse(LongStream.of(tokens).sum() + "ubld"))
            .withOther("staking", TestChain.RULES.json().write(staking.build()));
    return StakedGenesis.withParams(genesis, "staking", "{\"max_validators\": 150}");
  }

  private static String operator(int number) {
    return Address.ofModule("operator" + number).toString(Candidate.KIND);
  }
}
