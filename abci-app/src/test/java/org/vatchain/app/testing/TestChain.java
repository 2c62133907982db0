package org.vatchain.app.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.net.HostAndPort;
import com.google.common.reflect.Reflection;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.util.Timestamps;
import io.grpc.Status;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.query.Consensus;
import org.vatchain.app.release.Release;
import org.vatchain.app.release.Version;
import org.vatchain.app.server.AppServer;
import org.vatchain.app.swingset.SwingsetParams;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.light.CometBytes;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.cosmos.tx.TxRules;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.RequestInitChain;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.bank.MsgSend;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.QueryGrpc;
import org.vatchain.proto.v1.QueryOutcomeRequest;
import org.vatchain.proto.v1.QueryOutcomeResponse;

/** A real node with the real kernel, and a test in CometBFT's place. */
public final class TestChain implements AutoCloseable {
  public static final String CHAIN_ID = "test-1";
  public static final long GENESIS_SECONDS = 1_800_000_000;
  public static final PrivateKey AUTHORITY = key("authority");
  public static final PrivateKey ALICE = key("alice");
  public static final PrivateKey BOB = key("bob");
  public static final Coins WEALTH = Coins.parse("1000000000000ubld,1000uist");
  public static final Coins FEE = Coins.parse("1000000ubld");
  public static final int FORMAT = Math.toIntExact(Version.APP);
  public static final long GAS = 100_000_000;

  public static final AppConfig CONFIG =
      AppConfig.DEFAULT
          .with(AppConfig.ABCI_ADDRESS, HostAndPort.fromString("127.0.0.1:0"))
          .with(AppConfig.GRPC_ADDRESS, HostAndPort.fromString("127.0.0.1:0"))
          .with(AppConfig.API_ADDRESS, HostAndPort.fromString("127.0.0.1:0"));

  /** Three rich accounts, numbered in the order above, and a vat named teller. */
  public static final Genesis GENESIS =
      Genesis.of(AUTHORITY.address())
          .withAccount(AUTHORITY.address(), WEALTH)
          .withAccount(ALICE.address(), WEALTH)
          .withAccount(BOB.address(), WEALTH)
          .withVat(new VatSpec("teller", new Code.Java("teller"), "{}", true, false, true));

  public static final TxRules RULES = Release.CURRENT.describe().txRules();
  public static final ImmutableList<MessageType<?>> MESSAGE_TYPES =
      RULES.messages().values().stream()
          .map(TxRules.Route::type)
          .collect(ImmutableList.toImmutableList());

  /** A test stands in for CometBFT's ABCI calls, and nothing for its RPC. */
  public static final Consensus NO_CONSENSUS =
      Reflection.newProxy(
          Consensus.class,
          (proxy, method, arguments) -> {
            throw Status.UNAVAILABLE.withDescription("there is no CometBFT").asRuntimeException();
          });

  private static final int SETTLING_BLOCKS_MAX = 50;

  /** Starts the application, or a whole node. */
  public interface Starter {
    AppServer start(Home home, AppConfig config, Disk disk);
  }

  private final Home home;
  private Starter starter;
  private AppServer node;
  private AbciClient abci;

  /** Starts a node, and sends it nothing. */
  public TestChain(Path directory, AppConfig config, Disk disk) {
    this(directory, config, disk, running(Release.CURRENT));
  }

  public TestChain(Path directory, AppConfig config, Disk disk, Starter starter) {
    this.starter = starter;
    home = new Home(directory);
    open(config, disk);
  }

  /** Starts a node, and commits its first block. */
  public static TestChain start(Path directory, AppConfig config, Genesis genesis) {
    return start(directory, config, genesis, running(Release.CURRENT));
  }

  public static TestChain start(
      Path directory, AppConfig config, Genesis genesis, Starter starter) {
    TestChain chain = new TestChain(directory, config, Disk.DURABLE, starter);
    chain.abci.initChain(initChain(genesis).build());
    chain.block();
    return chain;
  }

  public static TestChain start(Path directory) {
    return start(directory, CONFIG, GENESIS);
  }

  /** The application of a release, with no CometBFT to ask and no pages. */
  public static Starter running(Release release) {

    return (home, config, disk) ->
        AppServer.start(
            home,
            config,
            disk,
            release,
            state -> false,
            server -> server.serve(NO_CONSENSUS, application -> path -> Optional.empty()));
  }

  /** Opens a home's stores, with no listener. */
  public static Chain open(Home home, AppConfig config) {
    return Chain.open(home, config, config.kernelOptions(), Release.CURRENT);
  }

  public static RequestInitChain.Builder initChain(Genesis genesis) {
    RequestInitChain.Builder request =
        RequestInitChain.newBuilder()
            .setChainId(CHAIN_ID)
            .setInitialHeight(1)
            .setTime(Timestamps.fromSeconds(GENESIS_SECONDS))
            .setAppStateBytes(ByteString.copyFromUtf8(genesis.toJson().toString()));
    request.addValidatorsBuilder().setPower(10).getPubKeyBuilder().setEd25519(validatorKey(0));
    return request;
  }

  /** A block whose time, in seconds, follows from its height. */
  public static RequestFinalizeBlock blockAt(long height, List<ByteString> txs) {
    return RequestFinalizeBlock.newBuilder()
        .setHeight(height)
        .setTime(Timestamps.fromSeconds(GENESIS_SECONDS + height))
        .addAllTxs(txs)
        .build();
  }

  public static Genesis withParams(String json) {
    return GENESIS.withParams(SwingsetParams.DEFAULT.with(Json.parse("params", json)));
  }

  public static PrivateKey key(String name) {
    return new PrivateKey(Hash.of(name.getBytes(UTF_8)).bytes().array());
  }

  public static ByteString validatorKey(int number) {
    return CometBytes.bytesOf(Hash.of(new byte[] {(byte) number}));
  }

  public static MsgSend send(PrivateKey from, Address to, String coins) {
    return MsgSend.newBuilder()
        .setFromAddress(from.address().toString())
        .setToAddress(to.toString())
        .addAllAmount(Coins.parse(coins).toProto())
        .build();
  }

  /** A call to the teller, unless the vat is changed. */
  public static MsgCall.Builder call(PrivateKey from, String method, String args) {
    return MsgCall.newBuilder()
        .setSender(from.address().toString())
        .setVat("teller")
        .setMethod(method)
        .setArgs(args);
  }

  /** Signs for one of the three rich accounts. */
  public static ByteString sign(PrivateKey key, long sequence, Message... messages) {
    TxSigner signer = new TxSigner(key, CHAIN_ID, List.of(AUTHORITY, ALICE, BOB).indexOf(key));
    return signer.sign(TxSigner.body(List.of(messages), ""), sequence, TxSigner.fee(GAS, FEE));
  }

  /** Signs with the account's committed sequence. */
  public ByteString sign(PrivateKey key, Message... messages) {
    return sign(key, abci.account(key.address()).orElseThrow().getSequence(), messages);
  }

  public Home home() {
    return home;
  }

  public AppServer node() {
    return node;
  }

  public AbciClient abci() {
    return abci;
  }

  public long height() {
    return abci.info().getLastBlockHeight();
  }

  @CanIgnoreReturnValue
  public ResponseFinalizeBlock block(ByteString... txs) {
    return abci.block(List.of(txs));
  }

  /** Runs one transaction in a block of its own. */
  @CanIgnoreReturnValue
  public ExecTxResult run(PrivateKey key, Message... messages) {
    return block(sign(key, messages)).getTxResults(0);
  }

  /** Runs a message that must succeed, and makes blocks until its action settles. */
  @CanIgnoreReturnValue
  public QueryOutcomeResponse settle(PrivateKey key, Message message) {
    ByteString tx = sign(key, message);
    assertThat(block(tx).getTxResults(0).getLog()).isEmpty();
    for (int i = 0;
        i < SETTLING_BLOCKS_MAX && outcome(tx, 0).getState() == QueryOutcomeResponse.State.PENDING;
        i++) {
      block();
    }
    return outcome(tx, 0);
  }

  /** The same, for an action that must fulfil. */
  @CanIgnoreReturnValue
  public String fulfil(PrivateKey key, Message message) {
    QueryOutcomeResponse outcome = settle(key, message);
    assertThat(outcome.getState())
        .as(outcome.getResult())
        .isEqualTo(QueryOutcomeResponse.State.FULFILLED);
    return outcome.getResult();
  }

  /** The same, for an action that must reject. */
  public String reject(PrivateKey key, Message message) {
    QueryOutcomeResponse outcome = settle(key, message);
    assertThat(outcome.getState())
        .as(outcome.getResult())
        .isEqualTo(QueryOutcomeResponse.State.REJECTED);
    return outcome.getResult();
  }

  public QueryOutcomeResponse outcome(ByteString tx, int index) {
    QueryOutcomeRequest.Builder request =
        QueryOutcomeRequest.newBuilder()
            .setTxHash(Hash.of(tx.toByteArray()).hex())
            .setMsgIndex(index);
    return abci.query(QueryGrpc.getOutcomeMethod(), request.build(), 0);
  }

  /** Closes the node, which loses what it has not committed, and starts another on its home. */
  public void restart(AppConfig config, Disk disk) {
    close();
    open(config, disk);
  }

  /** The same, with another release. */
  public void restart(AppConfig config, Starter next) {
    starter = next;
    restart(config, Disk.DURABLE);
  }

  @Override
  public void close() {
    abci.close();
    node.close();
  }

  private void open(AppConfig config, Disk disk) {
    node = starter.start(home, config, disk);
    abci =
        AbciClient.connect(
            config.get(AppConfig.ABCI_TRANSPORT), node.address(AppConfig.ABCI_ADDRESS));
  }
}
