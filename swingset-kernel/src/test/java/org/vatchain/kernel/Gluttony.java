package org.vatchain.kernel;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.Report;
import org.vatchain.remote.link.WorkerServer;
import org.vatchain.remote.placement.RemoteOptions;

/** Queues far more writes than its JVM's heap can hold, and prints how many calls were answered. */
final class Gluttony {
  static final int CALLS_TO_FIRST = 64;
  static final int CALLS_TO_OTHERS = 4;
  static final int VATS = 4;

  private static final int THREADS = 8;
  private static final Duration POLL = Duration.ofMillis(100);

  private Gluttony() {}

  /** Takes a new directory, the bytes that each call stores, and "local" or "remote". */
  public static void main(String[] arguments) {
    Path home = Path.of(arguments[0]);
    int bytes = Integer.parseInt(arguments[1]);
    KernelOptions options = KernelOptions.parallel(THREADS);
    if (arguments[2].equals("local")) {
      run(home, bytes, options);
      return;
    }
    WorkerServer.Options served =
        new WorkerServer.Options(
            HostAndPort.fromParts("127.0.0.1", 0),
            null,
            THREADS,
            VATS,
            options.memory(),
            options.versions());
    try (WorkerServer worker = WorkerServer.start(home.resolve("worker"), served)) {
      run(
          home,
          bytes,
          options.withRemote(new RemoteOptions(List.of(worker.address()), null, false)));
    }
  }

  static Action.Genesis genesis(int vats, KernelParams params) {
    return new Action.Genesis(
        params,
        List.of(new Action.NamedBundle("glutton", TestChain.bundle("glutton"))),
        IntStream.range(0, vats)
            .mapToObj(vat -> TestChain.spec("glutton" + vat, new Code.JavaScript("glutton")))
            .toList(),
        null);
  }

  private static void run(Path home, int bytes, KernelOptions options) {
    try (TestChain chain =
        new TestChain(home.resolve("node"), options, genesis(VATS, KernelParams.DEFAULT))) {
      chain.runUntilIdle();
      chain.block(calls(bytes));
      awaitWorkAhead();
      chain.restart();
      chain.runUntilIdle();
      List<Report.Settled> answers =
          ImmutableList.copyOf(Iterables.filter(chain.reports, Report.Settled.class));
      answers.forEach(answer -> checkState(answer.fulfilled(), answer.result()));
      System.out.println(answers.size() + " fulfilled");
    }
  }

  /** The first vat's values are all new. The others overwrite, so their steps hold two each. */
  private static Action[] calls(int bytes) {
    List<Action> calls = new ArrayList<>();
    for (int vat = 0; vat < VATS; vat++) {
      for (int call = 0; call < (vat == 0 ? CALLS_TO_FIRST : CALLS_TO_OTHERS); call++) {
        String arguments =
            vat == 0
                ? "[\"%s\", %s]".formatted(call, bytes)
                : "[\"same\", %s]".formatted(bytes - 1024 * call);
        calls.add(new Action.CallRoot(vat + "/" + call, "glutton" + vat, "store", arguments));
      }
    }
    return calls.toArray(Action[]::new);
  }

  /** The next block is as slow as can be: it comes once every vat has got as far as it will. */
  private static void awaitWorkAhead() {
    for (int quiet = 0; quiet < 4; ) {
      Uninterruptibles.sleepUninterruptibly(POLL);
      boolean busy =
          Thread.getAllStackTraces().keySet().stream()
              .anyMatch(
                  thread ->
                      thread.getName().matches("(vat|kernel)-\\d+")
                          && thread.getState() == Thread.State.RUNNABLE);
      quiet = busy ? 0 : quiet + 1;
    }
  }
}
