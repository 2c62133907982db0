package org.vatchain.app.chain;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import com.google.common.math.Quantiles;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Span;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.xs.bundler.Bundler;

/**
 * Signed transfers on 64 independent token vats, through a whole node. A serial run records what
 * each block's time went on, which gives its time on more cores, and a parallel run checks that.
 */
final class WideBenchmark {
  private static final int VATS = 64;
  private static final int TRANSFERS_PER_BLOCK = 4 * VATS;
  private static final int WARMING_BLOCKS = 75;
  private static final int BLOCKS = 30;
  private static final int ROUNDS = 3;

  /** Microseconds. The vats' are their steps and their commits, and the rest is serial. */
  private record Spent(double all, double vats, double busiestVat) {
    Spent plus(Spent more) {
      return new Spent(all + more.all, vats + more.vats, busiestVat + more.busiestVat);
    }

    double projectedTo(int cores) {
      return all - vats + Math.max(busiestVat, vats / cores);
    }
  }

  /** A node, with its vats' time in the block under way. */
  private static final class Timed implements AutoCloseable, Disk {
    private final Multiset<String> micros = ConcurrentHashMultiset.create();
    private final TestChain chain;
    private final BlockingQueue<CommittedBlock> committed = new LinkedBlockingQueue<>();

    Timed(Path directory, boolean serial, Genesis genesis) {
      chain = new TestChain(directory, TestChain.CONFIG.with(AppConfig.SERIAL, serial), this);
      chain.abci().initChain(TestChain.initChain(genesis).build());
      chain.block();
      chain.node().chain().announcer().addObserver(committed::add);
    }

    @Override
    public void commit(Path file, Connection connection) throws SQLException {
      long start = Span.nowMicros();
      Disk.super.commit(file, connection);
      VatId.parse(file.getParent().getFileName().toString())
          .ifPresent(vat -> micros.add(vat.toString(), (int) Span.since(start).micros()));
    }

    /** As on any node, the mempool has seen a block's transactions first. */
    Spent run(List<ByteString> txs) {
      txs.forEach(tx -> assertThat(chain.abci().check(tx).getLog()).isEmpty());
      micros.clear();
      long start = Span.nowMicros();
      chain.abci().block(txs);
      long all = Span.since(start).micros();
      CommittedBlock block = Uninterruptibles.takeUninterruptibly(committed);
      assertThat(Iterables.filter(block.output().reports(), Report.Settled.class))
          .hasSize(txs.size())
          .allMatch(Report.Settled::fulfilled);
      block.steps().forEach(step -> micros.add(step.vat().toString(), (int) step.span().micros()));
      return new Spent(
          all,
          micros.size(),
          micros.entrySet().stream().mapToInt(Multiset.Entry::getCount).max().orElseThrow());
    }

    @Override
    public void close() {
      chain.close();
    }
  }

  private long sequence;

  @Test
  void project(@TempDir Path directory) {
    Genesis genesis = genesis();
    ListMultimap<String, Double> figures = LinkedListMultimap.create();
    try (Timed serial = new Timed(directory.resolve("serial"), true, genesis);
        Timed parallel = new Timed(directory.resolve("parallel"), false, genesis)) {
      run(WARMING_BLOCKS, serial, parallel);
      for (int round = 0; round < ROUNDS; round++) {
        List<Spent> spent = run(BLOCKS, serial, parallel);
        Spent one = spent.get(0);
        figures.put("Serial, µs a transfer", one.all / BLOCKS / TRANSFERS_PER_BLOCK);
        figures.put("The vats' share, %", 100 * one.vats / one.all);
        figures.put("2 cores, measured", one.all / spent.get(1).all);
        for (int cores : List.of(2, 8, 32)) {
          figures.put(cores + " cores", one.all / one.projectedTo(cores));
        }
      }
    }
    figures
        .asMap()
        .forEach(
            (name, all) ->
                System.out.printf("| %s | %.2f |%n", name, Quantiles.median().compute(all)));
  }

  /** Gives each node the same blocks, in turn. */
  @CanIgnoreReturnValue
  private List<Spent> run(int blocks, Timed... nodes) {
    List<Spent> sums = new ArrayList<>(Collections.nCopies(nodes.length, new Spent(0, 0, 0)));
    for (int block = 0; block < blocks; block++) {
      List<ByteString> txs =
          IntStream.range(0, TRANSFERS_PER_BLOCK).mapToObj(this::transfer).toList();
      for (int node = 0; node < nodes.length; node++) {
        sums.set(node, sums.get(node).plus(nodes[node].run(txs)));
      }
    }
    return sums;
  }

  private ByteString transfer(int index) {
    String arguments = "[\"holder" + sequence % 101 + "\", \"1\"]";
    MsgCall call =
        TestChain.call(TestChain.ALICE, "transfer", arguments)
            .setVat("token" + index % VATS)
            .build();
    return new TxSigner(TestChain.ALICE, TestChain.CHAIN_ID, 1)
        .sign(
            TxSigner.body(List.of(call), ""),
            sequence++,
            TxSigner.fee(300_000, Coins.parse("30000ubld")));
  }

  /** The budget lets each block settle its own calls, so that none of its time lies outside it. */
  private static Genesis genesis() {
    Bundle ledger = Bundler.bundle(List.of(Path.of("../bench/race/ledger.js"))).get(0);
    String holders = "{\"holders\": [\"" + TestChain.ALICE.address() + "\"]}";
    Genesis genesis =
        TestChain.withParams("{\"foreground_computrons\": 100000000}")
            .withBundle("ledger", Json.parse("a bundle", ledger.json().text()));
    for (int vat = 0; vat < VATS; vat++) {
      genesis =
          genesis.withVat(
              new VatSpec(
                  "token" + vat, new Code.JavaScript("ledger"), holders, true, false, true));
    }
    return genesis;
  }
}
