package org.vatchain.app.staking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.staking.VotingChain.ALICE;
import static org.vatchain.app.staking.VotingChain.BOB;
import static org.vatchain.app.staking.VotingChain.FIRST;
import static org.vatchain.app.staking.VotingChain.MILLION;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.nio.file.Path;
import java.util.Map;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.genesis.StakedGenesis;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.modules.authority.Payees;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.gov.GovModule;
import org.vatchain.proto.v1.MsgHandOver;
import org.vatchain.proto.v1.MsgOpenStaking;
import org.vatchain.proto.v1.MsgSetPayee;
import org.vatchain.proto.v1.MsgSetValidator;

/** A chain that an authority runs: its payees, and how it passes to its stake. */
class AuthorityChainTest {
  private static final byte[] SEED = new byte[Ed25519.SECRET_KEY_SIZE];

  @TempDir Path directory;

  @Test
  void eachPayeeGetsItsValidatorsShareOfTheFees() {
    Address payee = Address.ofModule("a payee");
    byte[] key = new byte[Ed25519.PUBLIC_KEY_SIZE];
    Ed25519.generatePublicKey(SEED, 0, key, 0);
    MsgSetPayee.Builder name =
        MsgSetPayee.newBuilder()
            .setSender(BOB.address())
            .setPubKey(ByteString.copyFrom(key))
            .setPayee(payee.toString());
    try (VotingChain chain = new VotingChain(directory, TestChain.GENESIS)) {
      chain.run(FIRST, setValidator(ByteString.copyFrom(key), 30));
      chain.blocks(10);
      assertThat(chain.balance(Bank.FEE_COLLECTOR)).isEqualTo(MILLION);

      assertThat(chain.log(BOB, name.build())).contains("not the validator's signature");
      byte[] statement = Payees.statement(TestChain.CHAIN_ID, payee, 0);
      byte[] proof = new byte[Ed25519.SIGNATURE_SIZE];
      Ed25519.sign(SEED, 0, statement, 0, statement.length, proof, 0);
      chain.run(BOB, name.setProof(ByteString.copyFrom(proof)).build());
      assertThat(chain.log(BOB, name.build())).contains("not the validator's signature");
      chain.blocks(5);
      assertThat(chain.balance(payee)).isEqualTo(3 * MILLION);
      assertThat(
              chain
                  .get("/cosmos/distribution/v1beta1/community_pool")
                  .at("/pool/0/amount")
                  .asText())
          .startsWith("1000000.0");

      chain.run(
          FIRST,
          name.setSender(FIRST.address())
              .setPubKey(TestChain.validatorKey(0))
              .clearProof()
              .build());
      chain.blocks(9);
      assertThat(chain.balance(payee)).isEqualTo(4 * MILLION);
      assertThat(chain.get("/vatchain/v1/validators").findValuesAsText("payee"))
          .containsOnly(payee.toString());

      Genesis again = TestChain.GENESIS.withOther("payees", chain.export().path("payees"));
      try (VotingChain copy = new VotingChain(directory.resolve("copy"), again)) {
        assertThat(copy.get("/vatchain/v1/validators").findValuesAsText("payee"))
            .containsOnly(payee.toString());
      }
    }
  }

  @Test
  void theAuthorityHandsOverToStakeThatIsKnownToRun() {
    Message open = MsgOpenStaking.newBuilder().setAuthority(FIRST.address()).build();
    Message handOver = MsgHandOver.newBuilder().setAuthority(FIRST.address()).build();
    Message running = ALICE.create(Staker.consensusKey(0), 20 * MILLION, "0.1");
    try (VotingChain chain = new VotingChain(directory, TestChain.GENESIS)) {
      assertThat(chain.log(ALICE, running)).contains("has not opened staking");
      chain.run(FIRST, open, setValidator(TestChain.validatorKey(1), 10));
      assertThat(chain.log(FIRST, handOver)).contains("have 0 of 0");
      assertThat(chain.log(ALICE, running)).contains("only its payee");
      chain.run(
          FIRST,
          MsgSetPayee.newBuilder()
              .setSender(FIRST.address())
              .setPubKey(TestChain.validatorKey(0))
              .setPayee(ALICE.address())
              .build());
      chain.run(ALICE, running);
      chain.run(BOB, BOB.create(Staker.consensusKey(2), 10 * MILLION, "0.1"));
      assertThat(chain.log(FIRST, handOver)).contains("have 20 of 30");
      chain.run(BOB, BOB.delegate(ALICE.operator(), MILLION));
      assertThat(chain.powers().values()).containsExactly(10L, 10L);
      assertThat(chain.get("/cosmos/mint/v1beta1/inflation").path("inflation").asText())
          .isEqualTo(Dec.ZERO.toString());

      // CometBFT must never hear of a validator that comes and goes within one block.
      chain.run(FIRST, setValidator(TestChain.validatorKey(3), 5), handOver);
      assertThat(chain.powers())
          .isEqualTo(
              Map.of(Staker.consensusKey(0).bytes(), 21L, Staker.consensusKey(2).bytes(), 10L));
      chain.blocks(3);
      assertThat(
              chain
                  .get("/cosmos/distribution/v1beta1/delegators/" + BOB.address() + "/rewards")
                  .path("total"))
          .isNotEmpty();
      assertThat(chain.log(FIRST, setValidator(TestChain.validatorKey(3), 5)))
          .contains("only the authority, " + GovModule.ACCOUNT);
    }
  }

  @Test
  void historicalInfoHasAllOfAnAuthoritysValidators() {
    Genesis oneSeat =
        StakedGenesis.withParams(TestChain.GENESIS, "staking", "{\"max_validators\": 1}");
    try (VotingChain chain = new VotingChain(directory, oneSeat)) {
      chain.run(FIRST, setValidator(TestChain.validatorKey(1), 20));
      assertThat(
              chain
                  .get("/cosmos/staking/v1beta1/historical_info/2")
                  .at("/hist/valset")
                  .findValuesAsText("tokens"))
          .containsExactly("20000000", "10000000");
    }
  }

  @Test
  void anAuthorityBesideStakeCannotChooseValidators() {
    try (VotingChain chain = new VotingChain(directory, VotingChain.STAKED)) {
      assertThat(chain.log(FIRST, setValidator(TestChain.validatorKey(3), 5)))
          .contains("stake chooses");
    }
  }

  private static Message setValidator(ByteString key, long power) {
    return MsgSetValidator.newBuilder()
        .setAuthority(FIRST.address())
        .setPubKey(key)
        .setPower(power)
        .build();
  }
}
