package org.vatchain.app.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.app.testing.TestChain.ALICE;

import com.google.common.net.HostAndPort;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.vatchain.app.chain.Retention;
import org.vatchain.app.config.Addresses;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.kernel.KernelFiles;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.QueryCallResponse;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.remote.link.WorkerServer;
import org.vatchain.worker.MemoryLimits;
import org.vatchain.xs.liveslots.WorkerVersions;

/**
 * Free reads and simulations. The tests share a chain, and each starts from the sum that it finds.
 */
class ReadsTest {
  private static final AppConfig CONFIG =
      TestChain.CONFIG.with(AppConfig.READ_COMPUTRONS, 20_000_000L);

  private static Tally vat;
  private static TestChain chain;

  @BeforeAll
  static void start(@TempDir Path directory) {
    vat = new Tally(directory, CONFIG, Tally.BUNDLE.get());
    chain = vat.chain;
  }

  @AfterAll
  static void stop() {
    vat.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tally  | echo      | ["$0", {"a": 1.5}]
          tally  | long      | [70000]
          tally  | refuse    | [0]
          tally  | misbehave | ["recurse"]
          tally  | missing   | []
          tally  | toString  | []
          teller | whoAmI    | []
          teller | refuse    | []
          teller | missing   | []
          """)
  void aReadIsWordedAsTheOutcomeIs(String name, String method, String args) {
    QueryOutcomeResponse outcome =
        chain.settle(ALICE, TestChain.call(ALICE, method, args).setVat(name).build());
    // Of the block that holds the call, which has the same height and time.
    QueryCallResponse read =
        vat.read(Tally.request(method, args).setVat(name).setSender(ALICE.address().toString()));

    assertThat(read.getState()).isEqualTo(outcome.getState());
    assertThat(read.getResult()).isEqualTo(outcome.getResult());
  }

  @Test
  void aReadChangesNothing() throws IOException {
    int sum = add(1);
    Map<Path, Hash> files = filesOfVats();

    assertThat(vat.read("add", "[5]")).isEqualTo(sums(sum + 5));
    assertThat(vat.read("add", "[5]")).isEqualTo(sums(sum + 5));
    vat.simulate(Tally.call("add", "[7]"));
    String counted = vat.read(Tally.request("count", "").setVat("teller")).getResult();

    assertThat(filesOfVats()).isEqualTo(files);
    assertThat(add(1)).isEqualTo(sum + 1);
    assertThat(chain.fulfil(ALICE, TestChain.call(ALICE, "count", "").build())).isEqualTo(counted);
  }

  @Test
  void readsBesideBlocksSeeWholeBlocksAndChangeNoHash(@TempDir Path one, @TempDir Path other) {
    try (Tally read = new Tally(one, CONFIG, Tally.BUNDLE.get());
        Tally unread = new Tally(other, CONFIG, Tally.BUNDLE.get())) {
      AtomicBoolean done = new AtomicBoolean();
      CompletableFuture<List<String>> reader =
          CompletableFuture.supplyAsync(
              () -> {
                List<String> seen = new ArrayList<>();
                while (!done.get()) {
                  seen.add(read.read("add", "[1]"));
                }
                seen.add(read.read("add", "[1]"));
                return seen;
              });
      try {
        for (int block = 0; block < 15; block++) {
          ByteString tx =
              read.chain.sign(ALICE, Tally.call("add", "[3]"), Tally.call("add", "[7]"));
          assertThat(read.chain.block(tx).getAppHash())
              .isEqualTo(unread.chain.block(tx).getAppHash());
        }
      } finally {
        done.set(true);
      }

      assertThat(reader.join())
          .isSubsetOf(IntStream.rangeClosed(0, 15).mapToObj(block -> sums(10 * block + 1)).toList())
          .endsWith(sums(151));
    }
  }

  @Test
  void aPastHeightIsReadUntilItIsRetired() {
    int sum = add(1);
    long height = chain.height();
    for (int block = 1; block <= Retention.ROLLBACK_BLOCKS_MAX; block++) {
      add(1);
    }

    assertThat(vat.readAt(0)).isEqualTo(sums(sum + 10));
    assertThat(vat.readAt(height)).isEqualTo(sums(sum));
    assertThat(vat.readAt(height + 4)).isEqualTo(sums(sum + 4));
    chain.block();
    assertThatThrownBy(() -> vat.readAt(height))
        .hasMessageContaining("can call a vat at heights " + (height + 1) + " to");
  }

  @ParameterizedTest
  @CsvSource({
    "loop, ran out of computrons",
    "recurse, overflowed its stack",
    "allocate, ran out of",
    "exit, vat terminated",
    "fail, vat terminated"
  })
  void aHostileReadLeavesTheNextOneSound(String how, String cause) {
    int sum = add(1);

    assertThat(vat.read("misbehave", "[\"" + how + "\"]")).contains(cause);
    assertThat(vat.read("read", "")).isEqualTo(sums(sum));
  }

  @Test
  void aReadSaysWhatIsWrong() {
    assertThat(vat.read(Tally.request("refuse", "[0]")).getErrorsList())
        .singleElement()
        .asString()
        .matches("tally.js:\\d+: Error: no");
    assertThatThrownBy(() -> vat.read("ask", ""))
        .hasMessageContainingAll("FAILED_PRECONDITION", "needs another vat or the host");
    assertThatThrownBy(() -> vat.read("read", "{}")).hasMessageContaining("must be a JSON array");
    assertThatThrownBy(() -> vat.read(Tally.request("read", "").setVat("nobody")))
        .hasMessageContaining("no vat named \"nobody\"");
    assertThatThrownBy(() -> vat.read(Tally.request("read", "").setSender("alice")))
        .hasMessageContainingAll("INVALID_ARGUMENT", "alice");
  }

  @Test
  void restTakesTheArgumentsInTheUrlOrTheBody() throws Exception {
    String url = "http://" + chain.node().address(AppConfig.API_ADDRESS) + "/vatchain/v1/call";
    String body = "{\"vat\": \"tally\", \"method\": \"long\", \"args\": \"[2]\"}";
    for (HttpRequest.Builder request :
        List.of(
            HttpRequest.newBuilder(URI.create(url + "/tally/long?args=%5B2%5D")),
            HttpRequest.newBuilder(URI.create(url))
                .POST(HttpRequest.BodyPublishers.ofString(body)))) {
      String answer =
          HttpClient.newHttpClient()
              .send(request.build(), HttpResponse.BodyHandlers.ofString())
              .body();

      assertThat(Json.parse("the answer", answer).path("result").asText()).isEqualTo("\"xx\"");
    }
  }

  @Test
  void aSimulationFailsOnlyForACallThatCouldNeverSucceed() {
    assertThatThrownBy(() -> vat.simulate(Tally.call("missing", "")))
        .hasMessageContaining("would be rejected: target has no method \"missing\"");
    assertThatThrownBy(() -> vat.simulate(TestChain.call(ALICE, "missing", "").build()))
        .hasMessageContaining("would be rejected: target has no method \"missing\"");
    assertThatThrownBy(() -> vat.simulate(Tally.call("misbehave", "[\"loop\"]")))
        .hasMessageContainingAll("ran out of computrons", "tally.js:");

    assertThat(vat.simulate(Tally.call("refuse", "[0]"), Tally.call("ask", ""))).isPositive();
    assertThat(vat.simulate(Tally.call("misbehave", "[\"exit\"]"), Tally.call("missing", "")))
        .isPositive();
  }

  @Test
  void aSimulationsCallsSeeThoseBeforeThemThatCounted() {
    int sum = add(1);
    MsgCall work = Tally.call("work", "");
    MsgCall overflow = Tally.call("misbehave", "[\"recurse\"]");
    MsgCall refused = Tally.call("refuse", "[100000000]");
    MsgCall refunded = refused.toBuilder().addAllFunds(Coins.parse("1uist").toProto()).build();

    assertThatThrownBy(() -> vat.simulate(refused, overflow, work))
        .hasMessageContaining("ran out of computrons");
    assertThat(vat.simulate(refunded, work)).isPositive();
    assertThat(vat.read("read", "")).isEqualTo(sums(sum));
  }

  @Test
  void aVatOnAWorkerIsReadThereAndAnOutageIsAnError(@TempDir Path node, @TempDir Path elsewhere) {
    WorkerServer.Options options =
        new WorkerServer.Options(
            HostAndPort.fromString("127.0.0.1:0"),
            null,
            2,
            10,
            MemoryLimits.ofThisMachine(),
            WorkerVersions.released());
    WorkerServer worker = WorkerServer.start(elsewhere, options);
    AppConfig config = CONFIG.with(AppConfig.WORKERS, Addresses.parse(worker.address().toString()));
    try (Tally remote = new Tally(node, config, Tally.BUNDLE.get())) {
      try (worker) {
        remote.chain.fulfil(ALICE, Tally.call("add", "[4]"));

        assertThat(new KernelFiles(elsewhere).vats()).isNotEmptyDirectory();
        assertThat(remote.read("add", "[1]")).isEqualTo(sums(5));
        assertThat(remote.read("read", "")).isEqualTo(sums(4));
      }
      assertThatThrownBy(() -> remote.read("read", ""))
          .hasMessageContaining("UNAVAILABLE: no copy");
      assertThatThrownBy(() -> remote.simulate(Tally.call("read", "")))
          .hasMessageContaining("UNAVAILABLE: no copy");
    }
  }

  /** Adds by a transaction, and gives the sum. */
  private static int add(int amount) {
    return Json.parse("the sums", chain.fulfil(ALICE, Tally.call("add", "[" + amount + "]")))
        .get(0)
        .asInt();
  }

  private static String sums(int sum) {
    return "[" + sum + "," + sum + "]";
  }

  /** But for SQLite's index, in which readers leave their marks, and the files that hold locks. */
  private static Map<Path, Hash> filesOfVats() throws IOException {
    Map<Path, Hash> hashes = new TreeMap<>();
    for (Path vatDirectory : Directories.list(new KernelFiles(chain.home().kernel()).vats())) {
      for (Path file : Directories.list(vatDirectory)) {
        if (!file.toString().matches(".*(-shm|lock)")) {
          hashes.put(file, Hash.of(Files.readAllBytes(file)));
        }
      }
    }
    return hashes;
  }
}
