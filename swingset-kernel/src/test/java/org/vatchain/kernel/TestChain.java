package org.vatchain.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.vatchain.cdp.Cdp;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.store.Archive;
import org.vatchain.cdp.store.StoreReader;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Block;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.kernel.timer.TimerVat;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.worker.javavat.JavaVat;
import org.vatchain.worker.javavat.runtime.JavaVersion;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.xs.bundler.Bundler;
import org.vatchain.xs.liveslots.XsnapVersion;

/** Plays the host's part for a kernel, block by block. */
final class TestChain implements AutoCloseable {
  private static final int BLOCKS_MAX = 5000;

  final Path home;
  final List<Report> reports = new ArrayList<>();
  final Map<VatId, Report.VatChanged> vats = new TreeMap<>();
  Kernel kernel;
  long step;
  long deliveries;
  Hash hash;
  BlockOutput output;

  private final KernelOptions options;

  TestChain(Path home, KernelOptions options, Action.Genesis genesis) {
    this(home, options);
    try {
      block(genesis);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private TestChain(Path home, KernelOptions options) {
    this.home = home;
    this.options = options;
    kernel = Kernel.open(home, options);
  }

  /** The released engines, with the tests' Java vats among the compiled ones. */
  static KernelOptions withJavaVats(KernelOptions options, JavaVat... more) {
    List<JavaVat> vats =
        ImmutableList.<JavaVat>builder()
            .add(new TimerVat(), new Wanderer(), new Wanderer.Stillborn())
            .add(more)
            .build();
    return new KernelOptions(
        options.disk(),
        options.ahead(),
        options.background(),
        options.vatsOnlineMax(),
        options.memory(),
        List.of(XsnapVersion.FIRST, XsnapVersion.SECOND, new JavaVersion(vats)),
        options.remote(),
        options.tracer());
  }

  static Bundle bundle(String name) {
    return Bundler.bundle(List.of(Scenario.RESOURCES.resolve("vats/" + name + ".js"))).get(0);
  }

  static VatSpec spec(String name, Code code) {
    return new VatSpec(name, code, "{}", true, false, true);
  }

  /** Runs a block and commits it. */
  @CanIgnoreReturnValue
  BlockOutput block(Action... actions) {
    finalizeBlock(List.of(actions));
    commit();
    return output;
  }

  void finalizeBlock(List<Action> actions) {
    step++;
    kernel.submitInput(step, new Block(step, step * 1000, actions));
    Cdp.Collected<BlockOutput> collected = kernel.collectOutput(step);
    hash = collected.hash();
    output = collected.output();
    deliveries += output.deliveries();
    for (Report report : output.reports()) {
      if (report instanceof Report.VatChanged vat) {
        vats.put(vat.id(), vat);
      } else if (!(report instanceof Report.Console)) {
        reports.add(report);
      }
      if (report instanceof Report.VatEnded ended) {
        vats.remove(ended.id());
      }
    }
  }

  void commit() {
    kernel.retire(Math.max(0, step - 3));
    kernel.commit(step, hash);
  }

  /** Makes blocks until an action is answered. A rejection is prefixed with "rejected: ". */
  @CanIgnoreReturnValue
  String answer(Function<String, Action> action) {
    String id = "action " + step;
    block(action.apply(id));
    return await(id);
  }

  String await(String id) {
    for (int blocks = 0; blocks < BLOCKS_MAX; blocks++) {
      for (Report.Settled answer : Iterables.filter(reports, Report.Settled.class)) {
        if (answer.id().equals(id)) {
          return (answer.fulfilled() ? "" : "rejected: ") + answer.result();
        }
      }
      block();
    }
    throw new AssertionError(id + " was never answered");
  }

  @CanIgnoreReturnValue
  String call(String vat, String method, String argsJson) {
    return answer(id -> new Action.Call(id, vat, method, "{\"sender\":\"alice\"}", argsJson));
  }

  @CanIgnoreReturnValue
  String callRoot(String vat, String method, String argsJson) {
    return answer(id -> new Action.CallRoot(id, vat, method, argsJson));
  }

  void runUntilIdle() {
    runUntil(BlockOutput::idle);
  }

  void runUntil(Predicate<BlockOutput> condition) {
    for (int blocks = 0; !condition.test(block()); blocks++) {
      assertThat(blocks).isLessThan(BLOCKS_MAX);
    }
  }

  /** Collects all garbage, and recounts. */
  @CanIgnoreReturnValue
  Audit settle() {
    for (int round = 0; round < 3; round++) {
      block(new Action.CollectGarbage());
      runUntilIdle();
    }
    block();
    return audit();
  }

  /** Recounts the references in the committed state, which must be as it has them. */
  @CanIgnoreReturnValue
  Audit audit() {
    try (StoreReader store = StoreReader.open(new KernelFiles(home).kernel())) {
      Audit audit = new KernelRecords(store).audit();
      assertThat(audit.discrepancies()).isEmpty();
      return audit;
    }
  }

  void restart() {
    kernel.close();
    kernel = Kernel.open(home, options);
    kernel.prepareVats();
  }

  /** A new node that has only what a snapshot of the last block carries. */
  TestChain copyByArchives(Path newHome) throws IOException {
    KernelFiles from = new KernelFiles(home);
    KernelFiles to = new KernelFiles(newHome);
    copy(from.kernel(), to.kernel(), step, hash);
    for (Report.VatChanged vat : vats.values()) {
      if (vat.step() > 0) {
        copy(from.vat(vat.id()), to.vat(vat.id()), vat.step(), vat.hash());
      }
    }
    TestChain copy = new TestChain(newHome, options);
    copy.step = step;
    copy.hash = hash;
    copy.vats.putAll(vats);
    return copy;
  }

  @Override
  public void close() {
    kernel.close();
  }

  private static void copy(Path from, Path to, long step, Hash hash) throws IOException {
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    Archive.write(Disk.DURABLE, from, step, hash, archive);
    Archive.restore(Disk.DURABLE, to, hash, new ByteArrayInputStream(archive.toByteArray()));
  }
}
