package org.vatchain.kernel.solo;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Cdp;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.kernel.Kernel;
import org.vatchain.kernel.KernelOptions;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Block;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.Report;
import org.vatchain.worker.protocol.VatOutput;

/** Makes blocks for a kernel as fast as it takes them. Block N has the time N seconds. */
public final class SoloChain implements AutoCloseable {
  /**
   * How a call ended, and what it took.
   *
   * @param json the result; for a rejection, an error's message or else the reason
   * @param deliveries messages and notifications
   */
  public record CallResult(
      boolean fulfilled, String json, long blocks, long deliveries, long computrons, long millis) {}

  private static final int EMPTY_BLOCKS_MAX = 1000;

  /** Changes with each release whose bundler writes other bytes. */
  private static final String CLAIM_PREFIX = "2 ";

  private final Kernel kernel;
  private final Consumer<Report> observer;
  private final List<String> testLog = new ArrayList<>();
  private final Map<String, Report.Settled> answers = new HashMap<>();
  private long height;
  private Hash hash;
  private long deliveries;
  private long computrons;

  private SoloChain(Kernel kernel, Consumer<Report> observer) {
    this.kernel = kernel;
    this.observer = observer;
    height = kernel.committedHead().step();
    hash = kernel.committedHead().hash();
  }

  /**
   * Starts the vats and runs until all is quiet. A directory that has run the same genesis before
   * carries on where it stopped.
   *
   * @param observer hears every report, among them the vats' console lines
   */
  public static SoloChain start(
      Path directory, KernelOptions options, Action.Genesis genesis, Consumer<Report> observer) {
    SoloChain chain = new SoloChain(Kernel.open(directory, options), observer);
    try {
      chain.claim(directory, genesis);
      chain.kernel.prepareVats();
      chain.runUntilIdle(chain.height == 0 ? List.of(genesis) : List.of());
      return chain;
    } catch (RuntimeException e) {
      chain.close();
      throw e;
    }
  }

  /** Calls a named vat's root, and makes blocks until the call is settled and all is quiet. */
  public CallResult call(String vat, String method, String argsJson) {
    String id = "call at " + height;
    long heightBefore = height;
    long deliveriesBefore = deliveries;
    long computronsBefore = computrons;
    long startNanos = System.nanoTime();
    runUntilIdle(List.of(new Action.CallRoot(id, vat, method, argsJson)));
    for (int empty = 0; !answers.containsKey(id); empty++) {
      if (empty == EMPTY_BLOCKS_MAX) {
        throw new BadInput("the result is still unsettled after " + empty + " empty blocks");
      }
      runUntilIdle(List.of());
    }
    Report.Settled answer = requireNonNull(answers.remove(id));
    return new CallResult(
        answer.fulfilled(),
        answer.result(),
        height - heightBefore,
        deliveries - deliveriesBefore,
        computrons - computronsBefore,
        Duration.ofNanos(System.nanoTime() - startNanos).toMillis());
  }

  /** What vats have passed to {@code vatPowers.testLog}. */
  public List<String> testLog() {
    return List.copyOf(testLog);
  }

  /** The kernel's hash after the last block, which covers the hash of every vat. */
  public Hash appHash() {
    return hash;
  }

  @Override
  public void close() {
    kernel.close();
  }

  private void runUntilIdle(List<Action> firstActions) {
    List<Action> actions = new ArrayList<>(firstActions);
    boolean idle = false;
    while (!idle || !actions.isEmpty()) {
      BlockOutput output = runBlock(List.copyOf(actions));
      actions.clear();
      output.reports().forEach(report -> take(report, actions));
      idle = output.idle();
    }
  }

  private BlockOutput runBlock(List<Action> actions) {
    height++;
    kernel.submitInput(height, new Block(height, height * 1000, actions));
    Cdp.Collected<BlockOutput> collected = kernel.collectOutput(height);
    hash = collected.hash();
    kernel.retire(height - 1);
    kernel.commit(height, hash);
    deliveries += collected.output().deliveries();
    computrons += collected.output().computrons();
    return collected.output();
  }

  private void take(Report report, List<Action> nextActions) {
    if (report instanceof Report.Console line
        && line.level().equals(VatOutput.ConsoleLine.TEST_LOG)) {
      testLog.add(line.text());
      return;
    } else if (report instanceof Report.Settled answer) {
      answers.put(answer.id(), answer);
    } else if (report instanceof Report.Request request) {
      nextActions.add(
          new Action.Answer(
              request.request(),
              false,
              request.method() + " needs a chain, and this run has none"));
    }
    observer.accept(report);
  }

  /**
   * Keeps one configuration's calls from reaching the vats of another. Each release makes other
   * bundles of the same sources, so a claim that an earlier one left says nothing, and is renewed.
   */
  private void claim(Path directory, Action.Genesis genesis) {
    Path file = directory.resolve("genesis.sha256");
    String claim = CLAIM_PREFIX + Hash.of(Codec.of(Action.class).encode(genesis).array()).hex();
    try {
      String earlier = height == 0 ? "" : Files.readString(file);
      if (!earlier.startsWith(CLAIM_PREFIX)) {
        Files.writeString(file, claim);
        Directories.sync(file);
      } else if (!earlier.equals(claim)) {
        throw new BadInput(directory + " holds the vats of another configuration: use a new home");
      }
    } catch (IOException e) {
      throw new LocalFault("cannot use " + file, e);
    }
  }
}
