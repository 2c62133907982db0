package org.vatchain.app.swingset;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.GasPrices;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.auth.BaseAccount;
import org.vatchain.proto.tx.ServiceGrpc;
import org.vatchain.proto.tx.SimulateRequest;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.MsgFund;
import org.vatchain.proto.v1.QueryGrpc;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.proto.v1.QueryVatRequest;
import org.vatchain.proto.v1.Vat;
import org.vatchain.proto.v1.VatFunds;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;

/** A chain on which anyone may deploy {@code careless.js}, as a test drives it. */
public record Careless(TestChain chain) implements AutoCloseable {
  public static final Bundle BUNDLE =
      Bundler.bundle(List.of(Path.of("../abci-app/src/test/js/careless.js"))).get(0);

  private static final GasPrices PRICE = GasPrices.parse("0.01ubld");
  private static final int BLOCKS_MAX = 300;

  static Careless start(Path directory, String moreParams) {
    Genesis genesis =
        TestChain.withParams("{\"anyone_may_deploy\": true" + moreParams + "}")
            .withBundle("careless", Json.parse("bundle", BUNDLE.json().text()));
    return new Careless(TestChain.start(directory, TestChain.CONFIG, genesis));
  }

  public static MsgDeploy deployment(Address owner, String name, String bundle) {
    return MsgDeploy.newBuilder()
        .setSender(owner.toString())
        .setName(name)
        .setBundleId(bundle)
        .setParameters(Json.object().put("name", name).toString())
        .build();
  }

  static MsgCall call(String vat, String method, String args) {
    return TestChain.call(TestChain.BOB, method, args).setVat(vat).build();
  }

  /** With the gas that a simulation gives. */
  void deploy(PrivateKey owner, String name) {
    MsgDeploy deploy = deployment(owner.address(), name, "careless");
    assertThat(settle(sign(owner, simulate(owner, deploy), deploy)).getResult())
        .startsWith("{\"vat\"");
    chain.block();
  }

  /** As a client with a fixed, ordinary fee calls. */
  @CanIgnoreReturnValue
  String ask(String vat, String method, String args) {
    return settle(sign(TestChain.BOB, 200_000, call(vat, method, args))).getResult();
  }

  @CanIgnoreReturnValue
  ExecTxResult fund(String vat, String coins) {
    return chain.run(
        TestChain.BOB,
        MsgFund.newBuilder()
            .setSender(TestChain.BOB.address().toString())
            .setVat(vat)
            .addAllAmount(Coins.parse(coins).toProto())
            .build());
  }

  ByteString sign(PrivateKey key, long gas, Message... messages) {
    return sign(key, gas, PRICE.feesFor(gas), messages);
  }

  ByteString sign(PrivateKey key, long gas, Coins fee, Message... messages) {
    BaseAccount account = chain.abci().account(key.address()).orElseThrow();
    return new TxSigner(key, TestChain.CHAIN_ID, account.getAccountNumber())
        .sign(TxSigner.body(List.of(messages), ""), account.getSequence(), TxSigner.fee(gas, fee));
  }

  long simulate(PrivateKey key, Message message) {
    SimulateRequest request =
        SimulateRequest.newBuilder().setTxBytes(sign(key, 1, message)).build();
    return chain.abci().query(ServiceGrpc.getSimulateMethod(), request, 0).getGasInfo().getGasUsed()
        + 1000;
  }

  QueryOutcomeResponse settle(ByteString tx) {
    assertThat(chain.block(tx).getTxResults(0).getLog()).isEmpty();
    runUntil(() -> chain.outcome(tx, 0).getState() != QueryOutcomeResponse.State.PENDING);
    return chain.outcome(tx, 0);
  }

  /** Returns the types of those blocks' events. */
  @CanIgnoreReturnValue
  List<String> runUntil(BooleanSupplier condition) {
    List<String> events = new ArrayList<>();
    for (int blocks = 0; !condition.getAsBoolean(); blocks++) {
      assertThat(blocks).isLessThan(BLOCKS_MAX);
      chain.block().getEventsList().forEach(event -> events.add(event.getType()));
    }
    return events;
  }

  Vat vat(String name) {
    QueryVatRequest request = QueryVatRequest.newBuilder().setVat(name).build();
    return chain.abci().query(QueryGrpc.getVatMethod(), request, 0).getVat();
  }

  VatFunds funds(String name) {
    return vat(name).getFunds();
  }

  boolean isPaused(String name) {
    return funds(name).getStanding() == VatFunds.Standing.PAUSED;
  }

  @Override
  public void close() {
    chain.close();
  }
}
