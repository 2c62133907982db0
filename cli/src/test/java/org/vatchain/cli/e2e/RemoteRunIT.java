package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cli.node.RunCommand;
import org.vatchain.remote.placement.Placement;

/** {@code vatd run} on two worker processes. {@code -Dscenarios=all} runs every scenario. */
class RemoteRunIT {
  @TempDir static Path directory;
  private static Shell shell;
  private static final List<WorkerProcess> workers = new ArrayList<>();
  private static final List<Proxy> proxies = new ArrayList<>();

  @BeforeAll
  static void start() throws IOException {
    shell = new Shell(directory);
    int port = Shell.freePorts();
    for (int i = 0; i < 2; i++) {
      workers.add(new WorkerProcess(shell, directory.resolve("worker" + i), port + i));
      proxies.add(new Proxy(port + i, Duration.ZERO));
    }
  }

  @AfterAll
  static void stop() throws IOException {
    shell.close();
    for (Proxy proxy : proxies) {
      proxy.close();
    }
  }

  static List<String> scenarios() {
    return Scenarios.chosen("promises");
  }

  @ParameterizedTest
  @MethodSource("scenarios")
  void aScenarioHasOneHashWhereverItsVatsRunAndWhateverBefallsThem(String name) {
    JsonNode local = run(name).json();
    assertThat(local.path("result")).isEqualTo(Scenarios.recorded(name).path("result"));
    JsonNode hash = local.path("appHash");
    String both = "--workers=" + proxies.get(0).address() + "," + proxies.get(1).address();
    Proxy watched = proxies.get(1);

    watched.watch(bytes -> {});
    assertThat(run(name, both).json().path("appHash")).as("on two hosts").isEqualTo(hash);
    long total = watched.bytesToClient.get();

    LongConsumer kill = once(total / 2, RemoteRunIT::killAndRestart);
    LongConsumer cuts =
        LongStream.rangeClosed(1, 8)
            .mapToObj(tenth -> once(total * tenth / 10, () -> proxies.forEach(Proxy::cut)))
            .reduce(kill, LongConsumer::andThen);
    watched.watch(cuts);
    Shell.Result killed = run(name, both);
    assertThat(killed.json().path("appHash")).as("with a host killed").isEqualTo(hash);
    assertThat(killed.stderr()).contains("waiting for the worker at " + watched.address());

    Path home = directory.resolve(name);
    watched.watch(once(total / 2, () -> moveAllToFirstHost(home)));
    Shell.Result moved = run(name, both, "--home=" + home);
    assertThat(moved.json().path("appHash")).as("with vats moved").isEqualTo(hash);
    assertThat(moved.stderr()).containsPattern("moved v\\d+ from " + watched.address());

    // Draining brings the vats home, and frees the hosts for the next node.
    shell.vatd("worker drain " + watched.address(), "--home", home).ok();
    JsonNode left =
        shell.vatd("worker drain -o json " + proxies.get(0).address(), "--home", home).json();
    assertThat(left.findValuesAsText("host")).containsExactly("local");
    assertThat(left.at("/hosts/0/vats")).isNotEmpty();
  }

  @Test
  void plainTextOffLoopbackIsRefusedOnBothSides() {
    String everywhere = "0.0.0.0:" + workers.get(0).port;
    assertThat(shell.vatd("worker --home refused --listen " + everywhere).complaint())
        .contains("needs mutual TLS", "vatd worker certificates");
    assertThat(directory.resolve("refused")).doesNotExist();
    assertThat(run("pingpong", "--workers=" + everywhere).stdout()).contains("needs mutual TLS");
  }

  private static Shell.Result run(String name, Object... options) {
    return Scenarios.run(shell, name, options);
  }

  /** Acts when the host has sent this much, and holds up its traffic meanwhile. */
  private static LongConsumer once(long threshold, Runnable action) {
    AtomicBoolean done = new AtomicBoolean();
    return bytes -> {
      if (bytes >= threshold && !done.getAndSet(true)) {
        action.run();
      }
    };
  }

  private static void killAndRestart() {
    workers.get(1).kill();
    workers.get(1).start();
  }

  /** As {@code vatd worker move} does, which would take too long to start. */
  private static void moveAllToFirstHost(Path home) {
    try (Placement placement = Placement.open(Disk.DURABLE, RunCommand.kernelIn(home))) {
      List<Placement.Worker> hosts = placement.workers();
      placement.requestMoves(placement.vatsOn(hosts.get(1).id()), hosts.get(0).id());
    }
  }
}
