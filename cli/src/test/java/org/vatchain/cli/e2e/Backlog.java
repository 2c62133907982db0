package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.math.Quantiles;
import com.google.common.net.HostAndPort;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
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
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.proto.v1.Vat;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;

/** Keeps calls waiting for eight vats, and measures how fast a chain gets through them. */
final class Backlog implements AutoCloseable {
  static final String CHAIN_ID = "bench";

  private static final PrivateKey KEY = new PrivateKey(Hash.of(new byte[0]).bytes().array());
  private static final int VATS = 8;
  private static final int CALLS_PER_TX = 40;

  /** What some blocks came to. The cores are those of the whole machine. */
  record Spell(
      double callsPerSecond, double blockSeconds, double executingSeconds, double busyShare) {
    static Spell medianOf(List<Spell> spells) {
      Function<ToDoubleFunction<Spell>, Double> median =
          figure -> Quantiles.median().compute(spells.stream().mapToDouble(figure).toArray());
      return new Spell(
          median.apply(Spell::callsPerSecond),
          median.apply(Spell::blockSeconds),
          median.apply(Spell::executingSeconds),
          median.apply(Spell::busyShare));
    }

    @Override
    public String toString() {
      return "%.0f | %.2f s | %.0f ms | %.0f%%"
          .formatted(callsPerSecond, blockSeconds, 1000 * executingSeconds, 100 * busyShare);
    }
  }

  /** Running totals, just after a block. */
  private record Sample(
      long nanos, AbciRelay.Tally relay, long calls, long busyTicks, long allTicks) {}

  private final NodeClient node;
  private final AbciRelay relay;
  private final List<String> txHashes = new ArrayList<>();

  Backlog(HostAndPort grpc, AbciRelay relay) {
    this.node = NodeClient.connect(grpc);
    this.relay = relay;
    await(() -> relay.tally().blocks() >= 3);
  }

  /** Has the default parameters, but for those in {@code -Dvatchain.params}. */
  static Genesis genesis() {
    Bundle bundle = Bundler.bundle(List.of(Vats.path("exchange.js"))).get(0);
    Genesis genesis =
        Genesis.of(KEY.address())
            .withAccount(KEY.address(), Coins.parse("1000000000000ubld"))
            .withParams(
                SwingsetParams.DEFAULT.with(
                    Json.parse("params", System.getProperty("vatchain.params", "{}"))))
            .withBundle("exchange", Json.parse("a bundle", bundle.json().text()));
    for (int vat = 0; vat < VATS; vat++) {
      genesis =
          genesis.withVat(
              new VatSpec("x" + vat, new Code.JavaScript("exchange"), "{}", true, false, true));
    }
    return genesis;
  }

  /** Tops the backlog up to so many calls after each block, which it must outlast. */
  @CanIgnoreReturnValue
  Spell keep(int calls, int blocks) throws IOException {
    Sample first = afterNextBlock();
    Sample last = first;
    while (last.relay.blocks() < first.relay.blocks() + blocks) {
      while ((long) txHashes.size() * CALLS_PER_TX - last.calls < calls) {
        send();
      }
      last = afterNextBlock();
    }
    assertThat(node.vats().all())
        .filteredOn(Vat::getPublished)
        .hasSize(VATS)
        .allMatch(vat -> calls == 0 || vat.getInputQueueLength() > 0);
    double seconds = (last.nanos - first.nanos) / 1e9;
    long count = last.relay.blocks() - first.relay.blocks();
    return new Spell(
        (last.calls - first.calls) / seconds,
        seconds / count,
        (last.relay.executingNanos() - first.relay.executingNanos()) / 1e9 / count,
        (double) (last.busyTicks - first.busyTicks) / (last.allTicks - first.allTicks));
  }

  /** A rejected call would count as a step too, so this checks one of each transaction. */
  @Override
  public void close() {
    try (node) {
      for (int tx = 0; tx < txHashes.size(); tx++) {
        node.vats()
            .outcome(txHashes.get(tx), tx % VATS)
            .ifPresent(
                outcome ->
                    assertThat(outcome.getState())
                        .isNotEqualTo(QueryOutcomeResponse.State.REJECTED));
      }
    }
  }

  private void send() {
    List<Message> calls = new ArrayList<>();
    for (int i = 0; i < CALLS_PER_TX; i++) {
      calls.add(
          MsgCall.newBuilder()
              .setSender(KEY.address().toString())
              .setVat("x" + i % VATS)
              .setMethod("clear")
              .setArgs("[" + (txHashes.size() * CALLS_PER_TX + i) + "]")
              .build());
    }
    var tx =
        new TxSigner(KEY, CHAIN_ID, 0)
            .sign(
                TxSigner.body(calls, ""),
                txHashes.size(),
                TxSigner.fee(10_000_000, Coins.parse("100000ubld")));
    var verdict = node.cosmos().broadcast(tx);
    assertThat(verdict.getRawLog()).isEmpty();
    txHashes.add(verdict.getTxhash());
  }

  private Sample afterNextBlock() throws IOException {
    long blocks = relay.tally().blocks();
    await(() -> relay.tally().blocks() > blocks);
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

  private static void await(BooleanSupplier condition) {
    assertThat(Poll.within(Shell.PATIENCE, condition)).isTrue();
  }
}
