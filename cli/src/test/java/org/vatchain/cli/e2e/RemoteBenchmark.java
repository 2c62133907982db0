package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A scenario's speed on two worker processes behind a delay, against its speed with none. The
 * workers are new in the first round, and stay up. {@code -Dscenarios}, {@code -DroundTripMillis}
 * and {@code -Drounds} change the plan.
 */
class RemoteBenchmark {
  private static final Duration ROUND_TRIP = Duration.ofMillis(Long.getLong("roundTripMillis", 2));
  private static final int ROUNDS = Integer.getInteger("rounds", 3);
  private static final double SHARE_MIN = 0.7;

  @TempDir Path directory;

  static List<String> scenarios() {
    return Scenarios.chosen("fanout,compute");
  }

  @ParameterizedTest
  @MethodSource("scenarios")
  void remoteVatsKeepMostOfTheirSpeed(String name) throws IOException {
    List<Long> localMillis = new ArrayList<>();
    List<Long> remoteMillis = new ArrayList<>();
    int port = Shell.freePorts();
    try (Shell shell = new Shell(directory);
        Proxy first = new Proxy(port, ROUND_TRIP);
        Proxy second = new Proxy(port + 1, ROUND_TRIP)) {
      // The launcher's own flags, as a user has them.
      shell.export("VATD_JAVA_OPTS", "");
      Stream.of(0, 1)
          .map(i -> new WorkerProcess(shell, directory.resolve("worker" + i), port + i))
          .toList()
          .forEach(WorkerProcess::awaitListening);
      for (int round = 0; round < ROUNDS; round++) {
        JsonNode local = Scenarios.run(shell, name).json();
        JsonNode remote =
            Scenarios.run(shell, name, "--workers=" + first.address() + "," + second.address())
                .json();
        assertThat(remote.path("appHash")).isEqualTo(local.path("appHash"));
        localMillis.add(local.path("callMillis").asLong());
        remoteMillis.add(remote.path("callMillis").asLong());
      }
      System.out.printf(
          "%s: each run, with its start, sent %s bursts to the hosts and got %s back%n",
          name,
          (first.burstsToServer.get() + second.burstsToServer.get()) / ROUNDS,
          (first.burstsToClient.get() + second.burstsToClient.get()) / ROUNDS);
    }
    double share =
        Quantiles.median().compute(localMillis) / Quantiles.median().compute(remoteMillis);
    System.out.printf(
        "%s: local %s ms, remote %s ms at %s ms round trip: %.0f%% of local speed%n",
        name, localMillis, remoteMillis, ROUND_TRIP.toMillis(), 100 * share);
    assertThat(share).isGreaterThanOrEqualTo(SHARE_MIN);
  }
}
