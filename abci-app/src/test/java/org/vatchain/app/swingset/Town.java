package org.vatchain.app.swingset;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.proto.abci.Event;
import org.vatchain.proto.base.PageRequest;
import org.vatchain.proto.swingset.MsgInstallBundle;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.MsgUpgrade;
import org.vatchain.proto.v1.QueryGrpc;
import org.vatchain.proto.v1.QueryVatsRequest;
import org.vatchain.proto.v1.UpgradeStyle;
import org.vatchain.proto.v1.Vat;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;

/** A chain on which anyone may deploy a citizen: {@code citizen.js}, or its twin in Java. */
final class Town implements AutoCloseable {
  static final Bundle BUNDLE = Bundler.bundle(List.of(Path.of("src/test/js/citizen.js"))).get(0);

  static final Genesis GENESIS = TestChain.withParams("{\"anyone_may_deploy\": true}");

  final TestChain chain;
  final Careless payer;

  Town(Path directory) {
    this(TestChain.start(directory, TestChain.CONFIG, GENESIS));
  }

  /** Installs the bundle on a chain that has begun. */
  Town(TestChain chain) {
    this.chain = chain;
    payer = new Careless(chain);
    chain.fulfil(TestChain.AUTHORITY, install(BUNDLE));
  }

  static MsgInstallBundle install(Bundle bundle) {
    return MsgInstallBundle.newBuilder()
        .setSubmitter(TestChain.AUTHORITY.address().toByteString())
        .setBundle(bundle.json().text())
        .build();
  }

  /** Single quotes in {@code args} stand for double ones. */
  static MsgCall call(String vat, String method, String args) {
    return Careless.call(vat, method, "[" + args.replace('\'', '"') + "]");
  }

  void deploy(PrivateKey owner, String name) {
    chain.fulfil(owner, Careless.deployment(owner.address(), name, BUNDLE.id()));
    chain.block();
  }

  void upgrade(String name, UpgradeStyle style) {
    MsgUpgrade.Builder upgrade =
        MsgUpgrade.newBuilder()
            .setSender(TestChain.AUTHORITY.address().toString())
            .setVat(name)
            .setStyle(style);
    // One of the two is empty.
    String java = payer.vat(name).getJava();
    chain.fulfil(
        TestChain.AUTHORITY,
        upgrade.setJava(java).setBundleId(java.isEmpty() ? BUNDLE.id() : "").build());
  }

  /** Has a vat make a child of the citizen's bundle, and hold it under the name {@code child}. */
  void raise(String vat, String options) {
    keep(vat, "admin", "'chain', 'getVatAdmin', []");
    keep(vat, "code", "'admin', 'getBundleCap', ['" + BUNDLE.id() + "']");
    keep(vat, "child", "'admin', 'createVat', ['$code', {'vatParameters': {}" + options + "}]");
  }

  List<Vat> childrenOf(String vat) {
    QueryVatsRequest all =
        QueryVatsRequest.newBuilder()
            .setPagination(PageRequest.newBuilder().setLimit(1000))
            .build();
    return chain.abci().query(QueryGrpc.getVatsMethod(), all, 0).getVatsList().stream()
        .filter(each -> each.getName().startsWith(vat + "."))
        .toList();
  }

  String heard(String vat) {
    return chain.fulfil(TestChain.BOB, call(vat, "heard", "")).replace('"', '\'');
  }

  /** Sends a message, as in {@code 'chain', 'getBalance', ['ubld']}, and gives its answer. */
  @CanIgnoreReturnValue
  String send(String vat, String message) {
    return chain.fulfil(TestChain.BOB, call(vat, "send", message)).replace('"', '\'');
  }

  /** The same, but the vat holds the answer under a name. */
  void keep(String vat, String name, String message) {
    chain.fulfil(TestChain.BOB, call(vat, "keep", "'" + name + "', " + message));
  }

  String refusal(String vat, String message) {
    return chain.reject(TestChain.BOB, call(vat, "send", message));
  }

  /** Runs a transaction and two more blocks, and gives their events whose type has a prefix. */
  List<String> events(String prefix, ByteString tx) {
    return Stream.of(chain.block(tx), chain.block(), chain.block())
        .flatMap(block -> block.getEventsList().stream())
        .filter(event -> event.getType().startsWith(prefix))
        .map(event -> describe(event).replace(Text.hex(Hash.of(tx.toByteArray())), "HASH"))
        .toList();
  }

  List<String> events(String prefix, MsgCall... calls) {
    return events(prefix, chain.sign(TestChain.BOB, calls));
  }

  @Override
  public void close() {
    chain.close();
  }

  /** An attribute that is not indexed has a tilde for its equals sign. */
  private static String describe(Event event) {
    return event.getAttributesList().stream()
        .map(each -> " " + each.getKey() + (each.getIndex() ? "=" : "~") + each.getValue())
        .collect(joining("", event.getType(), ""));
  }
}
