package org.vatchain.app.swingset;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.proto.swingset.MsgInstallBundle;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.MsgUpgrade;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;

/**
 * A chain with a JavaScript vat that keeps books of its coins. The authority deploys it as
 * critical.
 */
final class Bookkeeper implements AutoCloseable {
  static final Bundle BUNDLE = Bundler.bundle(List.of(Path.of("src/test/js/bookkeeper.js"))).get(0);
  static final String NAME = "bookkeeper";

  final TestChain chain;

  Bookkeeper(Path directory) {
    Genesis genesis = TestChain.withParams("{\"delivery_computrons_max\": 20000000}");
    chain = TestChain.start(directory, TestChain.CONFIG, genesis);
    chain.fulfil(TestChain.AUTHORITY, install());
    chain.fulfil(
        TestChain.AUTHORITY,
        MsgDeploy.newBuilder()
            .setSender(TestChain.AUTHORITY.address().toString())
            .setName(NAME)
            .setBundleId(BUNDLE.id())
            .setCritical(true)
            .build());
  }

  static MsgInstallBundle install() {
    return MsgInstallBundle.newBuilder()
        .setSubmitter(TestChain.AUTHORITY.address().toByteString())
        .setBundle(BUNDLE.json().text())
        .build();
  }

  static MsgUpgrade upgrade() {
    return MsgUpgrade.newBuilder()
        .setSender(TestChain.AUTHORITY.address().toString())
        .setVat(NAME)
        .setBundleId(BUNDLE.id())
        .build();
  }

  /** A call that brings so many uist. Single quotes in {@code args} stand for double ones. */
  static MsgCall call(PrivateKey from, String method, String args, long uist) {
    return TestChain.call(from, method, args.replace('\'', '"'))
        .setVat(NAME)
        .addAllFunds(Coins.of("uist", BigInteger.valueOf(uist)).toProto())
        .build();
  }

  long starts() {
    return read().path("starts").asLong();
  }

  /** The sum of its books, which must be its balance. */
  long total() {
    long total = read().path("total").asLong();
    assertThat(uistOf(VatName.addressOf(NAME))).as("the balance behind the books").isEqualTo(total);
    return total;
  }

  long uistOf(Address address) {
    return chain.abci().balances(address).amountOf("uist").longValueExact();
  }

  @Override
  public void close() {
    chain.close();
  }

  private JsonNode read() {
    return Json.parse(
        "the answer", chain.fulfil(TestChain.BOB, call(TestChain.BOB, "read", "", 0)));
  }
}
