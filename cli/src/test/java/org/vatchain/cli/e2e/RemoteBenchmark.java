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
 * A scenario's speed on two worker processes behind a delay, against its speed with none. Every run
 * has new JVMs. {@code -Dscenarios}, {@code -DroundTripMillis} and {@code -Drounds} change the
 * plan.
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
    for (int round = 0; round < ROUNDS; round++) {
      Path scratch = directory.resolve("round" + round);
      try (Shell shell = new Shell(scratch)) {
        JsonNode local = Scenarios.run(shell, name).json();
        JsonNode remote = runRemotely(shell, scratch, name);
        assertThat(remote.path("appHash")).isEqualTo(local.path("appHash"));
        localMillis.add(local.path("callMillis").asLong());
        remoteMillis.add(remote.path("callMillis").asLong());
      }
    }
    double share =
        Quantiles.median().compute(localMillis) / Quantiles.median().compute(remoteMillis);
    System.out.printf(
        "%s: local %s ms, remote %s ms at %s ms round trip: %.0f%% of local speed%n",
        name, localMillis, remoteMillis, ROUND_TRIP.toMillis(), 100 * share);
    assertThat(share).isGreaterThanOrEqualTo(SHARE_MIN);
  }

  private static JsonNode runRemotely(Shell shell, Path scratch, String name) throws IOException {
    int port = Shell.freePorts();
    Stream.of(0, 1)
        .map(i -> new WorkerProcess(shell, scratch.resolve("worker" + i), port + i))
        .toList()
        .forEach(WorkerProcess::awaitListening);
    try (Proxy first = new Proxy(port, ROUND_TRIP);
        Proxy second = new Proxy(port + 1, ROUND_TRIP)) {
      String workers = "--workers=" + first.address() + "," + second.address();
      JsonNode run = Scenarios.run(shell, name, workers).json();
      System.out.printf(
          "%s: %s deliveries in %s blocks; with the start, %s bursts to the hosts and %s back%n",
          name,
          run.path("deliveries"),
          run.path("blocks"),
          first.burstsToServer.get() + second.burstsToServer.get(),
          first.burstsToClient.get() + second.burstsToClient.get());
      return run;
    }
  }
}
