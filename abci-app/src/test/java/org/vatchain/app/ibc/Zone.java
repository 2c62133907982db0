package org.vatchain.app.ibc;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.golden.GoldenChain;
import org.vatchain.app.release.Release;
import org.vatchain.app.swingset.Careless;
import org.vatchain.app.swingset.VatName;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.modules.ibc.IbcHeight;
import org.vatchain.proto.abci.Event;
import org.vatchain.proto.abci.EventAttribute;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.abci.ResponseQuery;
import org.vatchain.proto.auth.BaseAccount;
import org.vatchain.proto.comet.Header;
import org.vatchain.proto.comet.ProofOp;
import org.vatchain.proto.ibc.channel.Packet;
import org.vatchain.proto.ibc.client.Height;
import org.vatchain.proto.ibc.commitment.MerkleProof;
import org.vatchain.proto.ics23.CommitmentProof;
import org.vatchain.proto.swingset.MsgInstallBundle;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;

/** One of a test's chains: a real node, with made-up validators to sign its headers. */
final class Zone implements AutoCloseable {
  static final Committee VALIDATORS = Committee.of(1);
  static final Address TRADER = VatName.addressOf("trader");

  private static final Bundle BUNDLE =
      Bundler.bundle(List.of(Path.of("src/test/js/trader.js"))).get(0);

  final String id;
  final EchoPort echo = new EchoPort();

  /** The packets that it has sent, and its answers to those that it has received. */
  final List<Packet> sent = new ArrayList<>();

  final Map<Packet, ByteString> answers = new LinkedHashMap<>();
  final List<Event> events = new ArrayList<>();

  TestChain chain;

  /** Shared by the chains of one test. Each block takes a second. */
  private final AtomicReference<Instant> clock;

  private Header header = Header.getDefaultInstance();
  private ByteString appHash = ByteString.EMPTY;

  private Zone(String id, Path home, AppConfig config, AtomicReference<Instant> clock) {
    this.id = id;
    this.clock = clock;
    chain = open(home, config, Release.CURRENT);
  }

  static Zone start(String id, Path directory, AtomicReference<Instant> clock) {
    return start(id, directory, clock, TestChain.GENESIS.withoutVats());
  }

  static Zone start(String id, Path directory, AtomicReference<Instant> clock, Genesis genesis) {
    Zone zone = new Zone(id, directory.resolve(id), TestChain.CONFIG, clock);
    zone.chain.abci().initChain(TestChain.initChain(genesis).setChainId(id).build());
    zone.block();
    return zone;
  }

  /** The chain that release 0.1.0 left, once it has migrated. */
  static Zone migrate(GoldenChain golden, AtomicReference<Instant> clock) {
    AppConfig upgrading = TestChain.CONFIG.with(AppConfig.UPGRADE_HEIGHT, golden.height() + 1);
    Zone zone = new Zone(TestChain.CHAIN_ID, golden.home().root(), upgrading, clock);
    zone.header = Header.newBuilder().setHeight(golden.height()).build();
    zone.block();
    return zone;
  }

  /** Starts the node again, perhaps on another home or with another release. */
  void reopen(Home home, Release release) {
    chain = open(home.root(), TestChain.CONFIG, release);
  }

  void deployTrader() {
    deploy("trader", BUNDLE);
  }

  void deploy(String name, Bundle bundle) {
    ByteString authority = TestChain.AUTHORITY.address().toByteString();
    run(
        MsgInstallBundle.newBuilder()
            .setSubmitter(authority)
            .setBundle(bundle.json().text())
            .build());
    run(Careless.deployment(TestChain.AUTHORITY.address(), name, bundle.id()));
    rest();
  }

  /** Makes enough blocks for a vat to have done what it can. */
  void rest() {
    for (int i = 0; i < 4; i++) {
      block();
    }
  }

  /** The last block's, whose app hash is of the state before that block. */
  Header header() {
    return header;
  }

  @CanIgnoreReturnValue
  ResponseFinalizeBlock block(ByteString... txs) {
    Instant time = clock.updateAndGet(now -> now.plusSeconds(1));
    header = VALIDATORS.block(id, header.getHeight() + 1, time, appHash).build();
    RequestFinalizeBlock request =
        TestChain.blockAt(header.getHeight(), List.of(txs)).toBuilder()
            .setTime(header.getTime())
            .build();
    ResponseFinalizeBlock response = (ResponseFinalizeBlock) chain.abci().call(request);
    chain.abci().commit();
    appHash = response.getAppHash();
    response.getTxResultsList().forEach(result -> result.getEventsList().forEach(this::note));
    response.getEventsList().forEach(this::note);
    return response;
  }

  ByteString sign(PrivateKey key, long gas, Coins fee, Message... messages) {
    BaseAccount account = chain.abci().account(key.address()).orElseThrow();
    return new TxSigner(key, id, account.getAccountNumber())
        .sign(TxSigner.body(List.of(messages), ""), account.getSequence(), TxSigner.fee(gas, fee));
  }

  @CanIgnoreReturnValue
  ExecTxResult attempt(PrivateKey key, Message... messages) {
    return block(sign(key, TestChain.GAS, TestChain.FEE, messages)).getTxResults(0);
  }

  /** Runs the relayer's messages, which must succeed. */
  @CanIgnoreReturnValue
  ExecTxResult run(Message... messages) {
    ExecTxResult result = attempt(TestChain.AUTHORITY, messages);
    assertThat(result.getLog()).isEmpty();
    return result;
  }

  /** The log of the relayer's messages, which must fail. */
  String refusal(Message... messages) {
    ExecTxResult result = attempt(TestChain.AUTHORITY, messages);
    assertThat(result.getCode()).isNotZero();
    return result.getLog();
  }

  /** Calls the trader, and gives its answer. Arguments are written with single quotes. */
  @CanIgnoreReturnValue
  String call(String method, String args) {
    MsgCall.Builder call =
        TestChain.call(TestChain.BOB, method, "[" + args.replace('\'', '"') + "]");
    ByteString tx =
        sign(TestChain.BOB, TestChain.GAS, TestChain.FEE, call.setVat("trader").build());
    assertThat(block(tx).getTxResults(0).getLog()).isEmpty();
    rest();
    return chain.outcome(tx, 0).getResult().replace('"', '\'');
  }

  long balance(Address address, String denom) {
    return chain.abci().balances(address).amountOf(denom).longValueExact();
  }

  <Q extends Message, A> A query(MethodDescriptor<Q, A> method, Q request) {
    return chain.abci().query(method, request, 0);
  }

  <V> Optional<V> read(StoreMap<V> table, Bytes entry) {
    ByteString value = lookUp(table, entry, 0).getValue();
    return value.isEmpty()
        ? Optional.empty()
        : Optional.of(table.decoder().apply(Bytes.wrap(value.toByteArray())));
  }

  /** A proof under the app hash in the header of that height. */
  ByteString prove(StoreMap<?> table, Bytes entry, Height height) {
    MerkleProof.Builder proof = MerkleProof.newBuilder();
    for (ProofOp op :
        lookUp(table, entry, height.getRevisionHeight() - 1).getProofOps().getOpsList()) {
      try {
        proof.addProofs(CommitmentProof.parseFrom(op.getData()));
      } catch (InvalidProtocolBufferException e) {
        throw new AssertionError(e);
      }
    }
    return proof.build().toByteString();
  }

  /** An attribute of the latest event of a type that has it. */
  String last(String type, String key) {
    return Lists.reverse(events).stream()
        .filter(event -> event.getType().equals(type))
        .flatMap(event -> Stream.ofNullable(attributes(event).get(key)))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public void close() {
    chain.close();
  }

  private TestChain open(Path home, AppConfig config, Release release) {
    return new TestChain(home, config, Disk.SCRATCH, TestChain.running(echo.addTo(release)));
  }

  private ResponseQuery lookUp(StoreMap<?> table, Bytes entry, long height) {
    ByteString key = ByteString.copyFrom(table.key(entry).array());
    return chain.abci().query("store/" + table.store() + "/key", key, height, height > 0);
  }

  /** As a relayer does, it learns of packets from events alone. */
  private void note(Event event) {
    events.add(event);
    if (event.getType().equals("send_packet")) {
      sent.add(packetOf(attributes(event)::get));
    } else if (event.getType().equals("write_acknowledgement")) {
      Map<String, String> attributes = attributes(event);
      ByteString answer = ByteString.fromHex(requireNonNull(attributes.get("packet_ack_hex")));
      assertThat(answers.put(packetOf(attributes::get), answer)).as("an earlier answer").isNull();
    }
  }

  private static Map<String, String> attributes(Event event) {
    return event.getAttributesList().stream()
        .collect(Collectors.toMap(EventAttribute::getKey, EventAttribute::getValue));
  }

  private static Packet packetOf(Function<String, String> event) {
    List<Long> height =
        Splitter.on('-')
            .splitToStream(event.apply("packet_timeout_height"))
            .map(Long::parseUnsignedLong)
            .toList();
    return Packet.newBuilder()
        .setSequence(Long.parseLong(event.apply("packet_sequence")))
        .setSourcePort(event.apply("packet_src_port"))
        .setSourceChannel(event.apply("packet_src_channel"))
        .setDestinationPort(event.apply("packet_dst_port"))
        .setDestinationChannel(event.apply("packet_dst_channel"))
        .setData(ByteString.fromHex(event.apply("packet_data_hex")))
        .setTimeoutHeight(new IbcHeight(height.get(0), height.get(1)).toProto())
        .setTimeoutTimestamp(Long.parseUnsignedLong(event.apply("packet_timeout_timestamp")))
        .build();
  }
}
