package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import com.google.protobuf.Message;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.swingset.SwingsetParams;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Json;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.client.grpc.Poll;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.node.cometbft.CometBinary;
import org.vatchain.node.cometbft.CometConfig;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.CometProcess;
import org.vatchain.node.cometbft.GenesisDocument;
import org.vatchain.proto.tx.TxBody;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.proto.v1.Vat;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;

/**
 * One validator on real CometBFT, with 1 s blocks and a standing backlog of calls to eight vats.
 * {@code -Dvatchain.params=JSON} tries other budgets, and {@code -Dvatchain.voting=0,500} gives the
 * milliseconds that are added before each decision. {@code -Dvatchain.modes=DEFAULT} runs fewer.
 */
final class VotingBenchmark {
  private static final String CHAIN_ID = "bench";
  private static final int VATS = 8;
  private static final int CALLS_PER_TX = 40;
  private static final int OUTSTANDING_CALLS = 900;
  private static final Duration WARM_UP = Duration.ofSeconds(60);
  private static final Duration MEASURED = Duration.ofSeconds(30);

  private enum Mode {
    SERIAL,
    ONE_CORE,
    DEFAULT
  }

  /** Running totals, just after a block. */
  private record Sample(
      long nanos, AbciRelay.Tally relay, long calls, long busyTicks, long allTicks) {}

  private final PrivateKey key = new PrivateKey(Hash.of(new byte[0]).bytes().array());
  private final List<String> txHashes = new ArrayList<>();
  private long sent;

  @TempDir Path directory;

  @Test
  void measure() throws IOException {
    System.out.println(
        "| Voting | Node | Calls a second | Block | FinalizeBlock + Commit | Cores busy |");
    for (String millis : Splitter.on(',').split(System.getProperty("vatchain.voting", "0,500"))) {
      for (String mode :
          Splitter.on(',').split(System.getProperty("vatchain.modes", "SERIAL,ONE_CORE,DEFAULT"))) {
        System.out.printf(
            "| %s ms | %s | %s |%n",
            millis, mode, run(Mode.valueOf(mode), Duration.ofMillis(Long.parseLong(millis))));
      }
    }
  }

  private String run(Mode mode, Duration voting) throws IOException {
    int port = Shell.freePorts();
    AppConfig config =
        AppConfig.DEFAULT
            .with(AppConfig.COMETBFT_RPC, URI.create("http://" + local(port + 1)))
            .with(AppConfig.ABCI_ADDRESS, local(port + 2))
            .with(AppConfig.GRPC_ADDRESS, local(port + 3))
            .with(AppConfig.API_ADDRESS, local(port + 4))
            .with(AppConfig.SERIAL, mode == Mode.SERIAL);
    Path home = createHome(config, local(port));
    String cores =
        mode == Mode.ONE_CORE ? "0" : "0-" + (Runtime.getRuntime().availableProcessors() - 1);
    Path log = home.resolve("vatd.log");
    Process vatd =
        new ProcessBuilder(
                "taskset",
                "-c",
                cores,
                Shell.VATD.toString(),
                "start",
                "--with-comet=false",
                "--home",
                home.toString())
            .redirectError(log.toFile())
            .start();
    try (AbciRelay relay = new AbciRelay(local(port + 2), voting);
        NodeClient node = NodeClient.connect(local(port + 3))) {
      await(() -> TextFiles.read(log).contains("waiting for CometBFT"));
      try (CometProcess ignored =
          CometProcess.start(
              CometBinary.pinned(),
              home,
              home,
              List.of("--proxy_app=tcp://" + local(relay.port())))) {
        await(() -> relay.tally().blocks() >= 3);
        sent = 0;
        txHashes.clear();
        Sample first = load(node, relay, WARM_UP);
        Sample last = load(node, relay, MEASURED);
        checkOutcomes(node, first, last);
        return describe(first, last);
      }
    } finally {
      vatd.destroy();
      vatd.onExit().join();
    }
  }

  private Path createHome(AppConfig config, HostAndPort p2p) throws IOException {
    CometHome home = new CometHome(new Home(Files.createTempDirectory(directory, "node")));
    home.createKeys();
    home.configure(new CometConfig("bench", p2p, List.of(), Duration.ofSeconds(1), true), config);
    Bundle bundle = Bundler.bundle(List.of(Vats.path("exchange.js"))).get(0);
    Genesis genesis =
        Genesis.of(key.address())
            .withAccount(key.address(), Coins.parse("1000000000000ubld"))
            .withParams(
                SwingsetParams.DEFAULT.with(
                    Json.parse("params", System.getProperty("vatchain.params", "{}"))))
            .withBundle("exchange", Json.parse("a bundle", bundle.json().text()));
    for (int vat = 0; vat < VATS; vat++) {
      genesis =
          genesis.withVat(
              new VatSpec("x" + vat, new Code.JavaScript("exchange"), "{}", true, false, true));
    }
    GenesisDocument.create(CHAIN_ID, genesis)
        .withValidator(new GenesisDocument.Validator(home.validatorKey(), 10, "bench"))
        .write(home.home().genesisJson());
    return home.home().root();
  }

  /** Tops the backlog up after each block. */
  private Sample load(NodeClient node, AbciRelay relay, Duration duration) throws IOException {
    long end = System.nanoTime() + duration.toNanos();
    while (true) {
      long blocks = relay.tally().blocks();
      await(() -> relay.tally().blocks() > blocks);
      Sample sample = sample(node, relay);
      while (sent - sample.calls < OUTSTANDING_CALLS) {
        send(node);
      }
      if (sample.nanos > end) {
        assertThat(node.vats().all())
            .filteredOn(Vat::getPublished)
            .hasSize(VATS)
            .allMatch(vat -> vat.getInputQueueLength() > 0);
        return sample;
      }
    }
  }

  private void send(NodeClient node) {
    List<Message> calls = new ArrayList<>();
    for (int i = 0; i < CALLS_PER_TX; i++) {
      calls.add(
          MsgCall.newBuilder()
              .setSender(key.address().toString())
              .setVat("x" + i % VATS)
              .setMethod("clear")
              .setArgs("[" + (sent + i) + "]")
              .build());
    }
    TxBody body = TxSigner.body(calls, "");
    var tx =
        new TxSigner(key, CHAIN_ID, 0)
            .sign(body, sent / CALLS_PER_TX, 100_000_000, Coins.parse("1000000ubld"));
    var verdict = node.cosmos().broadcast(tx);
    assertThat(verdict.getRawLog()).isEmpty();
    txHashes.add(verdict.getTxhash());
    sent += CALLS_PER_TX;
  }

  /** A rejected call would count as a step too. This checks one of each measured transaction. */
  private void checkOutcomes(NodeClient node, Sample first, Sample last) {
    for (long tx = first.calls / CALLS_PER_TX; tx < last.calls / CALLS_PER_TX; tx++) {
      String hash = txHashes.get((int) tx);
      int call = (int) (tx % VATS);
      await(
          () ->
              node.vats().outcome(hash, call).orElseThrow().getState()
                  != QueryOutcomeResponse.State.PENDING);
      assertThat(node.vats().outcome(hash, call).orElseThrow().getState())
          .isEqualTo(QueryOutcomeResponse.State.FULFILLED);
    }
  }

  private static Sample sample(NodeClient node, AbciRelay relay) throws IOException {
    long nanos = System.nanoTime();
    AbciRelay.Tally tally = relay.tally();
    long[] ticks =
        Splitter.on(' ')
            .omitEmptyStrings()
            .splitToStream(Files.readAllLines(Path.of("/proc/stat")).get(0))
            .skip(1)
            .limit(7)
            .mapToLong(Long::parseLong)
            .toArray();
    long all = LongStream.of(ticks).sum();
    long idleOrWaiting = ticks[3] + ticks[4];
    // Every step of these vats is a call, but for the two that started each.
    long calls =
        node.vats().all().stream()
            .filter(Vat::getPublished)
            .mapToLong(vat -> vat.getStep() - 2)
            .sum();
    return new Sample(nanos, tally, calls, all - idleOrWaiting, all);
  }

  private static String describe(Sample first, Sample last) {
    double seconds = (last.nanos - first.nanos) / 1e9;
    long blocks = last.relay.blocks() - first.relay.blocks();
    return "%.0f | %.2f s | %.0f ms | %.0f%%"
        .formatted(
            (last.calls - first.calls) / seconds,
            seconds / blocks,
            (last.relay.executingNanos() - first.relay.executingNanos()) / 1e6 / blocks,
            100.0 * (last.busyTicks - first.busyTicks) / (last.allTicks - first.allTicks));
  }

  private static void await(BooleanSupplier condition) {
    assertThat(Poll.within(Shell.PATIENCE, condition)).isTrue();
  }

  private static HostAndPort local(int port) {
    return HostAndPort.fromParts("127.0.0.1", port);
  }
}
