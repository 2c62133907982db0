package org.vatchain.node.flood;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.AUTHORITY;
import static org.vatchain.app.testing.TestChain.BOB;

import com.google.common.base.Stopwatch;
import com.google.common.io.ByteStreams;
import com.google.common.io.Closer;
import com.google.common.net.HostAndPort;
import com.google.protobuf.ByteString;
import com.google.protobuf.util.Timestamps;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.testing.Ballast;
import org.vatchain.app.testing.Forgeries;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.client.grpc.BundleUpload;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.client.grpc.Poll;
import org.vatchain.client.grpc.TxSender;
import org.vatchain.client.grpc.TxTerms;
import org.vatchain.proto.blocks.GetBlockByHeightRequest;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.worker.bundle.BundleReader;

/**
 * Floods a node of its own, which must go on making blocks and serving small queries. {@code
 * -Dvatchain.flood=N} sends the mixed flood N times over.
 */
class FloodTest {
  private static final int SIZE = Integer.getInteger("vatchain.flood", 1);
  private static final int SENDERS = 24;
  private static final int SMALL_QUERIES = 200;
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final String STATUS = "vatchain.v1.Query/Status";
  private static final List<Abuse> ABUSES = Abuse.all();

  @TempDir static Path directory;
  private static SmallNode node;

  private final Doors doors = new Doors(node);

  @BeforeAll
  static void start() throws IOException {
    node = new SmallNode(directory);
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  @AfterEach
  void theNodeGoesOn() {
    doors.close();
    node.assertMakesBlocks();
  }

  @Test
  void eachAbuseAloneGetsItsOwnAnswer() {
    for (Abuse abuse : ABUSES) {
      assertThat(abuse.sender().apply(doors)).as(abuse.name()).contains(abuse.result());
    }
  }

  @Test
  void allAtOnceStopNoBlockNoSmallQueryAndNoDeployer() {
    Bundle largest =
        BundleReader.read(Bytes.wrap(Ballast.json(Ballast.LARGEST_BYTES, 0).toByteArray()));
    List<Abuse> order = new ArrayList<>();
    Collections.nCopies(SIZE, ABUSES).forEach(order::addAll);
    Collections.shuffle(order, new Random(1));
    ExecutorService senders = Executors.newFixedThreadPool(SENDERS);
    long first = node.height();
    Stopwatch flood = Stopwatch.createStarted();
    try (Doors others = new Doors(node);
        NodeClient client = NodeClient.connect(node.grpc())) {
      TxSender deployer = new TxSender(client, BOB, TxTerms.AUTOMATIC);
      CompletableFuture<Void> installed =
          CompletableFuture.runAsync(
              () -> BundleUpload.install(client, deployer, largest), senders);
      CompletableFuture<Void> sent =
          CompletableFuture.allOf(
              order.stream()
                  .map(
                      abuse ->
                          CompletableFuture.runAsync(
                              () ->
                                  assertThat(abuse.sender().apply(doors))
                                      .as(abuse.name())
                                      .containsAnyOf(abuse.result(), Doors.BUSY),
                              senders))
                  .toArray(CompletableFuture[]::new));
      do {
        assertServesSmallQueries(others);
      } while (!sent.isDone());
      sent.join();
      installed.join();
      assertThat(client.vats().isInstalled(largest.id())).isTrue();

      long last = node.height();
      Duration gap = longestGap(client, first, last);
      System.out.printf(
          "%d abuses in %s, beside %d blocks at most %d ms apart%n",
          order.size(), flood, last - first, gap.toMillis());
      assertThat(gap).isLessThan(PATIENCE);
    } finally {
      senders.shutdownNow();
    }
  }

  @Test
  void largeRequestsThatWaitAreBoundedAndThenForgotten() {
    ByteString request = Abuse.field(1, Forgeries.repeated("61", Abuse.REQUEST_BYTES));
    try (Doors holder = new Doors(node)) {
      List<CompletableFuture<String>> results = hold(holder, Abuse.ACCOUNT, request, 40);
      assertThat(Poll.within(PATIENCE, () -> refused(results) >= 36)).isTrue();
      assertServesSmallQueries(doors);
    }
    assertThat(
            Poll.within(
                PATIENCE, () -> doors.grpc(Abuse.ACCOUNT, request).contains("is not an address")))
        .isTrue();
  }

  @Test
  void callsThatWaitAreBoundedAndThenForgotten() {
    try (NodeClient client = NodeClient.connect(node.grpc())) {
      TxSender sender = new TxSender(client, BOB, TxTerms.AUTOMATIC);
      List<Doors> holders = Stream.generate(() -> new Doors(node)).limit(5).toList();
      List<CompletableFuture<String>> results = new ArrayList<>();
      holders.forEach(holder -> results.addAll(hold(holder, STATUS, ByteString.EMPTY, 250)));
      assertThat(Poll.within(PATIENCE, () -> refused(results) == 5 * 250 - 1024)).isTrue();
      CompletableFuture.delayedExecutor(500, TimeUnit.MILLISECONDS)
          .execute(() -> holders.forEach(Doors::close));
      assertThat(sender.broadcast(TestChain.send(BOB, ALICE.address(), "1ubld")))
          .as("a sender waits out a busy node")
          .hasSize(64);
    }
  }

  @Test
  void connectionsAreBounded() throws IOException {
    for (HostAndPort address : List.of(node.grpc(), node.rest())) {
      try (Closer sockets = Closer.create()) {
        for (int i = 0; i < 1024; i++) {
          sockets.register(new Socket(address.getHost(), address.getPort()));
        }
        Socket excess = sockets.register(new Socket(address.getHost(), address.getPort()));
        excess.setSoTimeout((int) PATIENCE.toMillis());
        assertThat(excess.getInputStream().read()).isEqualTo(-1);
      }
    }
    assertThat(
            Poll.within(
                PATIENCE,
                () ->
                    doors.grpc(STATUS, ByteString.EMPTY).equals(Doors.SERVED)
                        && doors.get("/vatchain/v1/status").equals(Doors.SERVED)))
        .isTrue();
  }

  @Test
  void largeAnswersAreBoundedWhetherOrNotTheyAreTaken() throws IOException {
    long height = heightOfALargeBlock();
    ByteString request =
        GetBlockByHeightRequest.newBuilder().setHeight(height).build().toByteString();
    try (Doors holder = new Doors(node)) {
      List<CompletableFuture<String>> results =
          Stream.generate(
                  () ->
                      holder.ignoreAnswer(
                          "cosmos.base.tendermint.v1beta1.Service/GetBlockByHeight", request))
              .limit(40)
              .toList();
      assertThat(Poll.within(PATIENCE, () -> refused(results) >= 20)).isTrue();
      assertServesSmallQueries(doors);
    }
    assertThat(doors.abciQuery("/cosmos.tx.v1beta1.Service/GetBlockWithTxs", request))
        .contains("the answer is over");

    assertThat(
            Poll.within(
                PATIENCE,
                () ->
                    doors
                        .get("/cosmos/tx/v1beta1/txs/block/" + height)
                        .contains("the answer is over")))
        .isTrue();
  }

  @Test
  void idleRestConnectionsKeepNoCopyOfTheirAnswers() throws IOException {
    byte[] request =
        ("GET " + SmallNode.PAGE + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes(UTF_8);
    try (Closer sockets = Closer.create()) {
      for (int i = 0; i < 80; i++) {
        Socket socket = sockets.register(new Socket(node.rest().getHost(), node.rest().getPort()));
        socket.getOutputStream().write(request);
        assertThat(
                ByteStreams.exhaust(
                    ByteStreams.limit(socket.getInputStream(), SmallNode.PAGE_BYTES)))
            .isEqualTo(SmallNode.PAGE_BYTES);
      }
    }
  }

  private static Duration longestGap(NodeClient client, long first, long last) {
    long[] millis =
        LongStream.rangeClosed(first, last)
            .map(
                height ->
                    Timestamps.toMillis(
                        client.cosmos().lightBlock(height).getSignedHeader().getHeader().getTime()))
            .toArray();
    return Duration.ofMillis(
        IntStream.range(1, millis.length)
            .mapToLong(i -> millis[i] - millis[i - 1])
            .max()
            .orElseThrow());
  }

  /** Its one transaction fails, and prints as six times its size. */
  private static long heightOfALargeBlock() {
    try (NodeClient client = NodeClient.connect(node.grpc())) {
      ByteString tx =
          TestChain.sign(ALICE, 0, TestChain.call(ALICE, "count", "\0".repeat(2_000_000)).build());
      String hash = client.cosmos().broadcast(tx).getTxhash();
      return Poll.first(PATIENCE, () -> client.cosmos().transaction(hash))
          .orElseThrow()
          .getTxResponse()
          .getHeight();
    }
  }

  private static void assertServesSmallQueries(Doors doors) {
    ByteString send =
        Abuse.simulation(Forgeries.of(List.of(TestChain.send(AUTHORITY, BOB.address(), "1ubld"))));
    List<CompletableFuture<String>> results =
        IntStream.range(0, SMALL_QUERIES)
            .mapToObj(
                i ->
                    i % 4 == 0
                        ? doors.start(Abuse.SIMULATE, send)
                        : doors.start(STATUS, ByteString.EMPTY))
            .toList();
    assertThat(doors.get("/vatchain/v1/status")).isEqualTo(Doors.SERVED);
    assertThat(doors.abciQuery(STATUS, ByteString.EMPTY)).isEqualTo(Doors.SERVED);
    assertThat(results).extracting(CompletableFuture::join).containsOnly(Doors.SERVED);
  }

  private static List<CompletableFuture<String>> hold(
      Doors doors, String method, ByteString request, int count) {
    return Stream.generate(() -> doors.leaveOpen(method, request)).limit(count).toList();
  }

  private static long refused(List<CompletableFuture<String>> results) {
    return results.stream().filter(result -> result.getNow("").contains(Doors.BUSY)).count();
  }
}
