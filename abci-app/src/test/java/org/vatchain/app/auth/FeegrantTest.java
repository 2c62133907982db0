package org.vatchain.app.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.testing.TestChain.ALICE;

import com.google.protobuf.Any;
import com.google.protobuf.Message;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.tx.TxDraft;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.auth.BaseAccount;
import org.vatchain.proto.feegrant.AllowedMsgAllowance;
import org.vatchain.proto.feegrant.BasicAllowance;
import org.vatchain.proto.feegrant.MsgGrantAllowance;
import org.vatchain.proto.feegrant.PeriodicAllowance;
import org.vatchain.proto.tx.Fee;
import org.vatchain.proto.tx.SignMode;
import org.vatchain.proto.tx.Tx;

class FeegrantTest {
  /** Has no coins, and no account until it is granted an allowance. */
  private static final PrivateKey USER = TestChain.key("user");

  private static final Message CALL = TestChain.call(USER, "count", "[]").build();

  @TempDir Path directory;
  private TestChain chain;

  @BeforeEach
  void start() {
    chain = TestChain.start(directory);
  }

  @AfterEach
  void stop() {
    chain.close();
  }

  @Test
  void aDappPaysForTheCallsOfAUserWithNoCoins() {
    grant(
        AllowedMsgAllowance.newBuilder()
            .addAllowedMessages("/vatchain.v1.MsgCall")
            .setAllowance(Any.pack(upTo("5000ubld").build(), "/"))
            .build());
    Coins before = chain.abci().balances(ALICE.address());

    assertThat(send(TestChain.send(USER, ALICE.address(), "1ubld"), 2000)).isEqualTo("feegrant 7");
    assertThat(send(CALL, 3000)).isEqualTo(" 0");
    assertThat(send(CALL, 3000)).isEqualTo("feegrant 2");
    assertThat(send(CALL, 2000)).isEqualTo(" 0");
    assertThat(send(CALL, 2000)).isEqualTo("sdk 38");
    assertThat(before.minus(chain.abci().balances(ALICE.address()))).hasToString("5000ubld");
  }

  @Test
  void aPeriodRenewsItsLimitUntilTheAllowanceExpires() {
    long end = TestChain.GENESIS_SECONDS + chain.height() + 7;
    grant(
        PeriodicAllowance.newBuilder()
            .setBasic(upTo("").setExpiration(Timestamps.fromSeconds(end)))
            .setPeriod(Durations.fromSeconds(3))
            .addAllPeriodSpendLimit(Coins.parse("4000ubld").toProto())
            .build());
    assertThat(Stream.generate(() -> send(CALL, 2000)).limit(8))
        .containsExactly(
            " 0", " 0", "feegrant 2", " 0", " 0", "feegrant 2", "feegrant 3", "sdk 38");
  }

  @Test
  void anAminoSignatureCoversTheGranter() {
    grant(upTo("").build());
    Tx.Builder altered = signed(CALL, 2000).tx().toBuilder();
    altered.getAuthInfoBuilder().getFeeBuilder().clearGranter();
    chain.run(ALICE, TestChain.send(ALICE, USER.address(), "2000ubld"));
    assertThat(chain.abci().check(new TxDraft(TestChain.RULES, altered.build()).encoded()).getLog())
        .contains("signature verification failed");
  }

  private static BasicAllowance.Builder upTo(String coins) {
    return BasicAllowance.newBuilder().addAllSpendLimit(Coins.parse(coins).toProto());
  }

  private void grant(Message allowance) {
    MsgGrantAllowance.Builder grant =
        MsgGrantAllowance.newBuilder()
            .setGranter(ALICE.address().toString())
            .setGrantee(USER.address().toString())
            .setAllowance(Any.pack(allowance, "/"));
    assertThat(chain.run(ALICE, grant.build()).getLog()).isEmpty();
  }

  private TxDraft signed(Message message, long fee) {
    BaseAccount account = chain.abci().account(USER.address()).orElseThrow();
    return TxDraft.unsigned(
            TestChain.RULES,
            TxSigner.body(List.of(message), ""),
            Fee.newBuilder()
                .setGasLimit(200_000)
                .addAmount(Coins.coin("ubld", BigInteger.valueOf(fee)))
                .setGranter(ALICE.address().toString())
                .build())
        .signedBy(
            USER,
            SignMode.SIGN_MODE_LEGACY_AMINO_JSON,
            new TxDraft.Signing(
                TestChain.CHAIN_ID, account.getAccountNumber(), account.getSequence()));
  }

  private String send(Message message, long fee) {
    ExecTxResult result = chain.block(signed(message, fee).encoded()).getTxResults(0);
    return result.getCodespace() + " " + result.getCode();
  }
}
