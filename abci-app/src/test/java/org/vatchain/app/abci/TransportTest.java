package org.vatchain.app.abci;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.BOB;
import static org.vatchain.app.testing.TestChain.CONFIG;

import com.google.common.net.HostAndPort;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.app.chain.BlockSpace;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.Setting;
import org.vatchain.app.config.Transport;
import org.vatchain.app.testing.AbciClient;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.abci.RequestEcho;
import org.vatchain.proto.abci.RequestFlush;
import org.vatchain.proto.abci.RequestInitChain;
import org.vatchain.proto.abci.Response;

/** Framing, sizes and load, on the socket and on gRPC. */
@Timeout(120)
class TransportTest {
  private static final int MIB = 1 << 20;

  @TempDir Path directory;

  /** Known failure: a server that took one TCP read for one frame. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7, 100_000})
  void answersAlikeHoweverFramesAreSplit(int bytesPerWrite) throws IOException {
    List<String> words = List.of("", "a", "b".repeat(123), "c".repeat(124), "d".repeat(1721));
    ByteArrayOutputStream frames = new ByteArrayOutputStream();
    for (String word : words) {
      AbciClient.wrap(RequestEcho.newBuilder().setMessage(word).build()).writeDelimitedTo(frames);
    }
    AbciClient.wrap(RequestFlush.getDefaultInstance()).writeDelimitedTo(frames);
    try (TestChain chain = new TestChain(directory, CONFIG, Disk.DURABLE);
        Socket socket = connect(chain)) {
      byte[] bytes = frames.toByteArray();
      for (int at = 0; at < bytes.length; at += bytesPerWrite) {
        socket.getOutputStream().write(bytes, at, Math.min(bytesPerWrite, bytes.length - at));
      }
      for (String word : words) {
        assertThat(Response.parseDelimitedFrom(socket.getInputStream()).getEcho().getMessage())
            .isEqualTo(word);
      }
      assertThat(Response.parseDelimitedFrom(socket.getInputStream()).hasFlush()).isTrue();
    }
  }

  /** Known failure: an application that hung when paired with another version of CometBFT. */
  @ParameterizedTest
  @CsvSource({
    "041a00, zig-zag",
    "023a00, BeginBlock",
    "039a0600, unknown request 99",
    "091a070a05312e302e31, CometBFT \"1.0.1\"",
    "474554202f20485454502f312e310d0a, something other than ABCI",
    "ffffffff0f, a frame of 4294967295 bytes"
  })
  void namesAnotherDialectAndCarriesOn(String hex, String problem) throws IOException {
    try (TestChain chain = new TestChain(directory, CONFIG, Disk.DURABLE);
        Socket socket = connect(chain)) {
      socket.getOutputStream().write(HexFormat.of().parseHex(hex));
      assertThat(Response.parseDelimitedFrom(socket.getInputStream()).getException().getError())
          .contains(problem, "CometBFT 0.38");
      assertThat(chain.abci().info().getData()).isEqualTo("vatd");
      assertThat(chain.node().stopped()).isNotDone();
    }
  }

  /** Known failure: a genesis over the frame limit. On gRPC no response may pass 4 MiB either. */
  @ParameterizedTest
  @EnumSource
  void carriesALargeGenesisAndLargeBlocks(Transport transport) {
    try (TestChain chain =
        new TestChain(directory, CONFIG.with(AppConfig.ABCI_TRANSPORT, transport), Disk.DURABLE)) {
      RequestInitChain.Builder genesis = TestChain.initChain(TestChain.GENESIS);
      chain
          .abci()
          .initChain(
              genesis
                  .setAppStateBytes(
                      genesis
                          .getAppStateBytes()
                          .concat(ByteString.copyFromUtf8(" ".repeat(5 * MIB))))
                  .build());

      Message[] sends =
          Collections.nCopies(1000, TestChain.send(ALICE, BOB.address(), "1ubld"))
              .toArray(Message[]::new);
      List<ByteString> txs =
          IntStream.range(0, 32)
              .mapToObj(sequence -> TestChain.sign(ALICE, sequence, sends))
              .toList();
      assertThat(txs.stream().mapToInt(ByteString::size).sum()).isGreaterThan(4 * MIB);
      List<ByteString> proposal = chain.abci().prepare(txs, 21 * MIB);
      assertThat(proposal).hasSizeBetween(20, 31);
      assertThat(chain.abci().accepts(proposal)).isTrue();
      assertThat(chain.abci().accepts(txs)).isFalse();

      List<ExecTxResult> results = chain.abci().block(txs).getTxResultsList();
      assertThat(results)
          .hasSize(32)
          .allMatch(result -> result.getCode() == 0 && !result.getData().isEmpty());
      assertThat(results.get(0).getEventsCount()).isGreaterThan(1000);
      assertThat(results.get(31).getEventsCount() > 0).isEqualTo(transport == Transport.SOCKET);

      List<ByteString> garbage =
          Collections.nCopies(BlockSpace.TXS_MAX, ByteString.copyFromUtf8("garbage"));
      assertThat(chain.abci().block(garbage).getTxResultsList())
          .hasSameSizeAs(garbage)
          .allMatch(result -> result.getCode() == 2);
    }
  }

  /** Known failure: nodes that stopped during recheck, under load from many clients. */
  @ParameterizedTest
  @EnumSource
  void rechecksABacklogWhileClientsSubmitAndQuery(Transport transport) throws Exception {
    int txsEach = 60;
    List<PrivateKey> senders = List.of(TestChain.AUTHORITY, ALICE, BOB);
    // CometBFT holds new transactions back while it commits and rechecks.
    ReadWriteLock fence = new ReentrantReadWriteLock(true);
    Queue<ByteString> mempool = new ConcurrentLinkedQueue<>();
    ExecutorService clients = Executors.newCachedThreadPool();
    try (TestChain chain =
        TestChain.start(
            directory, CONFIG.with(AppConfig.ABCI_TRANSPORT, transport), TestChain.GENESIS)) {
      List<Future<?>> running = new ArrayList<>();
      for (PrivateKey sender : senders) {
        running.add(
            clients.submit(
                () ->
                    submitAndQuery(
                        AbciClient.connect(transport, chain.node().address(AppConfig.ABCI_ADDRESS)),
                        sender,
                        txsEach,
                        fence,
                        mempool)));
      }
      while (!running.stream().allMatch(Future::isDone) || !mempool.isEmpty()) {
        List<ByteString> txs = chain.abci().prepare(List.copyOf(mempool), 4000);
        assertThat(chain.abci().finalizeBlock(chain.height() + 1, txs).getTxResultsList())
            .allMatch(result -> result.getCode() == 0);
        fence.writeLock().lock();
        try {
          chain.abci().commit();
          mempool.removeAll(txs);
          assertThat(mempool).allMatch(tx -> chain.abci().recheck(tx).getCode() == 0);
        } finally {
          fence.writeLock().unlock();
        }
      }
      for (Future<?> client : running) {
        client.get();
      }
      assertThat(chain.fulfil(ALICE, TestChain.call(ALICE, "count", "").build()))
          .isEqualTo(Integer.toString(3 * txsEach + 1));
    } finally {
      clients.shutdownNow();
    }
  }

  @Test
  void namesAPortInUseAndALockedHome() {
    try (TestChain chain = new TestChain(directory.resolve("a"), CONFIG, Disk.DURABLE)) {
      assertThatThrownBy(() -> new TestChain(chain.home().root(), CONFIG, Disk.DURABLE))
          .hasMessageContainingAll(chain.home().root().toString(), "is locked");
      Home other = new Home(directory.resolve("b"));
      for (Setting<HostAndPort> server :
          List.of(AppConfig.ABCI_ADDRESS, AppConfig.GRPC_ADDRESS, AppConfig.API_ADDRESS)) {
        HostAndPort taken = chain.node().address(server);
        assertThatThrownBy(
                () -> new TestChain(other.root(), CONFIG.with(server, taken), Disk.DURABLE))
            .isInstanceOf(BadInput.class)
            .hasMessageContainingAll(taken.toString(), server.key(), "in use");
      }
    }
  }

  private static void submitAndQuery(
      AbciClient abci,
      PrivateKey sender,
      int count,
      ReadWriteLock fence,
      Queue<ByteString> mempool) {
    try (abci) {
      for (int sequence = 0; sequence < count; sequence++) {
        ByteString tx =
            TestChain.sign(sender, sequence, TestChain.call(sender, "count", "").build());
        fence.readLock().lock();
        try {
          assertThat(abci.check(tx).getLog()).isEmpty();
          mempool.add(tx);
        } finally {
          fence.readLock().unlock();
        }
        assertThat(abci.balances(sender.address()).amountOf("uist")).isEqualTo(1000);
      }
    }
  }

  private static Socket connect(TestChain chain) throws IOException {
    HostAndPort address = chain.node().address(AppConfig.ABCI_ADDRESS);
    Socket socket = new Socket(address.getHost(), address.getPort());
    socket.setTcpNoDelay(true);
    return socket;
  }
}
