package org.vatchain.app.staking;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.app.staking.VotingChain.ALICE;
import static org.vatchain.app.staking.VotingChain.BOB;
import static org.vatchain.app.staking.VotingChain.FIRST;
import static org.vatchain.app.staking.VotingChain.MILLION;
import static org.vatchain.app.staking.VotingChain.STAKED;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.config.Home;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.genesis.StakedGenesis;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.BlockRun;
import org.vatchain.cosmos.store.Overlay;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.genutil.Gentx;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.RequestInitChain;
import org.vatchain.proto.abci.ValidatorUpdate;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.distribution.MsgCommunityPoolSpend;
import org.vatchain.proto.distribution.MsgDepositValidatorRewardsPool;
import org.vatchain.proto.distribution.MsgFundCommunityPool;
import org.vatchain.proto.staking.MsgUpdateParams;
import org.vatchain.proto.staking.Params;
import org.vatchain.proto.staking.QueryGrpc;
import org.vatchain.proto.staking.QueryParamsRequest;
import org.vatchain.proto.tx.TxBody;
import org.vatchain.proto.v1.MsgAddRewardDenom;
import org.vatchain.proto.v1.MsgDeploy;

/** What {@link OracleTest} cannot show, since the SDK halts on it or has no such thing. */
class StakingTest {
  private static final String POOL = "/cosmos/distribution/v1beta1/community_pool";

  @TempDir Path directory;

  @Test
  void theLastValidatorsGoOnUntilAnotherBonds() {
    try (VotingChain chain = new VotingChain(directory, STAKED)) {
      chain.run(ALICE, ALICE.undelegate(ALICE.operator(), 10 * MILLION));
      chain.run(FIRST, FIRST.undelegate(FIRST.operator(), 30 * MILLION));
      chain.blocks(7);
      assertThat(chain.get("/cosmos/staking/v1beta1/validators").path("validators")).isEmpty();
      assertThat(chain.powers()).containsExactly(Map.entry(Staker.consensusKey(0).bytes(), 30L));

      chain.run(BOB, BOB.create(Staker.consensusKey(2), MILLION, "0"));
      assertThat(chain.powers()).containsExactly(Map.entry(Staker.consensusKey(2).bytes(), 1L));
      chain.blocks(3);
    }
  }

  @Test
  void feesAndVatsBillsReachTheStakers() {
    Genesis mintless =
        StakedGenesis.withParams(
            STAKED, "mint", "{\"inflation_min\": \"0\", \"inflation_max\": \"0\"}");
    try (VotingChain chain = new VotingChain(directory, mintless)) {
      chain.run(
          FIRST,
          MsgDeploy.newBuilder()
              .setSender(FIRST.address())
              .setName("second")
              .setJava("teller")
              .build());
      chain.run(BOB, TestChain.call(BOB.key(), "count", "").build());
      chain.block();
      long paid =
          2 * TestChain.WEALTH.amountOf("ubld").longValueExact()
              - 30 * MILLION
              - chain.balance(FIRST.key().address())
              - chain.balance(BOB.key().address());
      assertThat(paid).isGreaterThanOrEqualTo(2 * MILLION);
      assertThat(chain.balance(Bank.FEE_COLLECTOR)).isZero();

      // Alice has a quarter of the power, and half of that is commission. The tax is 2%.
      Dec half = Dec.of(paid).times(Dec.parse("0.1225"));
      JsonNode own = chain.get("/cosmos/distribution/v1beta1/validators/" + ALICE.operator());
      assertThat(own.at("/commission/0/amount").asText()).isEqualTo(half.toString());
      assertThat(own.at("/self_bond_rewards/0/amount").asText()).isEqualTo(half.toString());
    }
  }

  @Test
  void onlyTheAuthoritySpendsTheCommunityPool() {
    List<Coin> coins = Coins.parse("700uist").toProto();
    MsgCommunityPoolSpend.Builder spend =
        MsgCommunityPoolSpend.newBuilder().setRecipient(ALICE.address()).addAllAmount(coins);
    try (VotingChain chain = new VotingChain(directory, TestChain.GENESIS)) {
      chain.run(
          BOB,
          MsgFundCommunityPool.newBuilder()
              .setDepositor(BOB.address())
              .addAllAmount(coins)
              .build());
      assertThat(chain.get(POOL).toString()).contains("\"700.000000000000000000\"");
      assertThat(chain.log(BOB, spend.setAuthority(BOB.address()).build()))
          .contains("invalid authority");
      chain.run(FIRST, spend.setAuthority(FIRST.address()).build());
      assertThat(chain.node.abci().balances(ALICE.key().address()).amountOf("uist"))
          .isEqualTo(1700);
      assertThat(chain.log(FIRST, spend.build())).contains("does not have sufficient coins");
      assertThat(chain.get(POOL).path("pool")).isEmpty();
    }
  }

  @Test
  void aBlockSettlesOnlySoManyUnbondings() {
    ObjectNode staking = STAKED.others().path("staking").deepCopy();
    for (int i = 0; i < 1500; i++) {
      staking
          .withArrayProperty("unbonding_delegations")
          .addObject()
          .put("delegator_address", Address.ofModule("leaver" + i).toString())
          .put("validator_address", ALICE.operator())
          .putArray("entries")
          .addObject()
          .put("initial_balance", "1")
          .put("balance", "1");
    }
    Address vault = Address.ofModule("not_bonded_tokens_pool");
    Genesis genesis =
        STAKED.withOther("staking", staking).withAccount(vault, Coins.parse("1500ubld"));
    try (VotingChain chain = new VotingChain(directory, genesis)) {
      assertThat(chain.balance(vault)).isEqualTo(500);
      chain.block();
      assertThat(chain.balance(vault)).isZero();
    }
  }

  @Test
  void rewardsComeInOnlySoManyDenominations() {
    Staker rich = Staker.named("rich");
    Coins many =
        Coins.parse(IntStream.range(10, 43).mapToObj(i -> "9000coin" + i).collect(joining(",")));
    try (VotingChain chain =
        new VotingChain(directory, STAKED.withAccount(rich.key().address(), many))) {
      TxSigner signer = new TxSigner(rich.key(), TestChain.CHAIN_ID, 3);
      MsgDepositValidatorRewardsPool deposit =
          MsgDepositValidatorRewardsPool.newBuilder()
              .setDepositor(rich.address())
              .setValidatorAddress(ALICE.operator())
              .addAllAmount(many.toProto())
              .build();
      TxBody body = TxSigner.body(List.of(deposit), "");
      assertThat(
              chain
                  .block(signer.sign(body, 0, TxSigner.fee(TestChain.GAS, Coins.NONE)))
                  .getTxResults(0)
                  .getLog())
          .contains("32 other denominations");
      long sequence = 1;
      for (var fee : Lists.partition(many.toProto(), 8)) {
        chain.block(
            signer.sign(body, sequence++, TxSigner.fee(TestChain.GAS, Coins.fromProto(fee))));
      }
      chain.block();
      assertThat(chain.get(POOL).path("pool").toString())
          .contains("coin41\",\"amount\":\"180.0", "coin42\",\"amount\":\"9000.0");
    }
  }

  @Test
  void aVoucherIsARewardOnlyOnceTheAuthorityNamesIt() {
    String voucher = "ibc/" + "A".repeat(64);
    Staker rich = Staker.named("rich");
    Coins fee = Coins.parse("9000" + voucher);
    TxSigner signer = new TxSigner(rich.key(), TestChain.CHAIN_ID, 3);
    TxBody body = TxSigner.body(List.of(rich.unjail()), "");
    var add = MsgAddRewardDenom.newBuilder().setDenom(voucher);
    Genesis genesis = STAKED.withAccount(rich.key().address(), fee.plus(fee));
    try (VotingChain chain = new VotingChain(directory, genesis)) {
      chain.block(signer.sign(body, 0, TxSigner.fee(TestChain.GAS, fee)));
      assertThat(chain.log(BOB, add.setAuthority(BOB.address()).build())).contains("authority");
      assertThat(chain.get(POOL).at("/pool/0/amount").asText()).startsWith("9000.0");
      assertThat(chain.get("/vatchain/v1/reward_denoms").path("denoms")).isEmpty();

      chain.run(FIRST, add.setAuthority(FIRST.address()).build());
      chain.block(signer.sign(body, 1, TxSigner.fee(TestChain.GAS, fee)));
      assertThat(chain.log(FIRST, add.setDenom("ibc/AB").build())).contains("has no supply");
      assertThat(chain.get(POOL).at("/pool/0/amount").asText()).startsWith("9180.0");
      assertThat(chain.get("/vatchain/v1/reward_denoms").at("/denoms/0").asText())
          .isEqualTo(voucher);
      assertThat(chain.export().at("/reward_denoms/0").asText()).isEqualTo(voucher);
    }
  }

  @Test
  void aTombstonedKeyMakesNoOtherValidator() {
    ConsensusKey key = Staker.consensusKey(1);
    try (VotingChain chain = new VotingChain(directory, STAKED)) {
      chain.run(ALICE, ALICE.undelegate(ALICE.operator(), 10 * MILLION));
      chain.accuse(key, 10);
      chain.blocks(7);
      assertThat(chain.get("/cosmos/staking/v1beta1/validators").path("validators")).hasSize(1);
      assertThat(chain.log(BOB, BOB.create(key, MILLION, "0"))).contains("it signed twice");
    }
  }

  @Test
  void noStakeOrParameterCanHaltTheChain() {
    Staker whale = Staker.named("whale");
    Coins nearlyAll =
        Coins.of("ubld", BigInteger.ONE.shiftLeft(256).subtract(BigInteger.ONE.shiftLeft(50)));
    try (VotingChain chain =
        new VotingChain(directory, STAKED.withAccount(whale.key().address(), nearlyAll))) {
      Message tooMuch =
          whale.delegate(ALICE.operator(), 1).toBuilder()
              .setAmount(Coins.coin("ubld", BigInteger.TEN.pow(30)))
              .build();
      ByteString tx =
          new TxSigner(whale.key(), TestChain.CHAIN_ID, 3)
              .sign(
                  TxSigner.body(List.of(tooMuch), ""), 0, TxSigner.fee(TestChain.GAS, Coins.NONE));
      assertThat(chain.block(tx).getTxResults(0).getLog()).contains("at most 10^21 tokens");

      Params params =
          chain
              .node
              .abci()
              .query(QueryGrpc.getParamsMethod(), QueryParamsRequest.getDefaultInstance(), 0)
              .getParams();
      MsgUpdateParams.Builder update = MsgUpdateParams.newBuilder().setAuthority(FIRST.address());
      assertThat(
              chain.log(FIRST, update.setParams(params.toBuilder().setBondDenom("uist")).build()))
          .contains("cannot change");
      assertThat(
              chain.log(FIRST, update.setParams(params.toBuilder().setMaxValidators(-1)).build()))
          .contains("from 1 to 1000");
      chain.run(FIRST, update.setParams(params.toBuilder().setMaxValidators(1)).build());
      assertThat(chain.powers()).hasSize(1);
    }
  }

  @Test
  void anExportStartsAChainThatGoesOnAlike() {
    try (VotingChain chain = new VotingChain(directory.resolve("first"), STAKED)) {
      chain.run(BOB, BOB.delegate(ALICE.operator(), 7 * MILLION));
      chain.run(
          BOB,
          BOB.undelegate(ALICE.operator(), MILLION),
          BOB.redelegate(ALICE.operator(), FIRST.operator(), 2 * MILLION));
      long height = chain.node.height() + 1;
      RequestFinalizeBlock.Builder slash = TestChain.blockAt(height, List.of()).toBuilder();
      slash.addMisbehavior(Staker.doubleSign(Staker.consensusKey(1), 17, 3, slash.getTime()));
      slash.getDecidedLastCommitBuilder().addVotes(Staker.vote(Staker.consensusKey(0), 30, false));
      chain.node.abci().call(slash.build());
      chain.node.abci().commit();
      ObjectNode exported = chain.export();
      assertThat(exported.at("/distribution/validator_slash_events")).hasSize(1);

      RequestInitChain.Builder genesis =
          TestChain.initChain(TestChain.GENESIS).setInitialHeight(height + 1);
      genesis.setAppStateBytes(ByteString.copyFromUtf8(exported.toString()));
      try (TestChain copy =
          new TestChain(directory.resolve("copy"), TestChain.CONFIG, Disk.SCRATCH)) {
        assertThat(copy.abci().initChain(genesis.build()).getValidatorsList())
            .extracting(ValidatorUpdate::getPower)
            .containsExactly(31L);
        for (TestChain each : List.of(chain.node, copy)) {
          for (long next = height + 1; next < height + 7; next++) {
            each.abci().finalizeBlock(next, List.of());
            each.abci().commit();
          }
        }
        try (StoreView state = copy.node().chain().view(0)) {
          ObjectNode later =
              new BlockRun(copy.node().chain().modules(), new Overlay(state)).export();
          for (String module :
              List.of("bank", "staking", "distribution", "slashing", "evidence", "mint")) {
            assertThat(later.path(module).toString())
                .isEqualTo(chain.export().path(module).toString());
          }
        }
      }
    }
  }

  @Test
  void aGenesisThatCannotStartSaysWhy() {
    Gentx foreign =
        Gentx.sign(
            TestChain.RULES,
            BOB.key(),
            "other-1",
            BOB.create(Staker.consensusKey(2), MILLION, "0"));
    Map.of(
            StakedGenesis.withGentxs(STAKED, List.of(foreign)),
                "genutil: gen_txs[0]: signature verification failed",
            StakedGenesis.withGentxs(STAKED, List.of(BOB.gentx(2, 5, "0"))),
                "no validator has the 1000000ubld",
            StakedGenesis.withParams(STAKED, "mint", "{\"goal_bonded\": \"0\"}"),
                "mint: params: goal_bonded must be above 0",
            STAKED.withAccount(Address.ofModule("bonded_tokens_pool"), Coins.parse("5ubld")),
                "holds 5 tokens, but 0 are staked")
        .forEach(
            (genesis, why) -> {
              try (Chain chain = TestChain.open(new Home(directory), TestChain.CONFIG)) {
                assertThatThrownBy(() -> chain.initChain(TestChain.initChain(genesis).build()))
                    .isInstanceOf(BadInput.class)
                    .hasMessageContaining(why);
              }
            });
  }
}
