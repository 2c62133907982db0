package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.vatchain.app.config.Home;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.node.cometbft.CometRpc;

/**
 * Two nodes join a third on its machine, from a snapshot that is far behind the chain, with 30 ms
 * between them and its RPC. Neither has a usable temporary directory.
 */
class JoinIT extends InAShell {
  /** In its 30 seconds, CometBFT goes back under 500 headers at this distance. */
  private static final long BLOCKS_SINCE_SNAPSHOT = 600;

  private static final Duration ROUND_TRIP = Duration.ofMillis(30);
  private static final long SNAPSHOT = 5;

  private final int ports = Shell.freePorts();

  @Test
  void bothRestoreThatSnapshotAndGoOn() throws IOException {
    Shell.Running source = startSource();
    long tip = rpc(0).status().height();
    Path nowhere = shell.write("a file", "").resolve("tmp");
    shell.export("TMPDIR", nowhere);
    shell.export("VATD_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=/dev/null/tmp");

    try (Proxy far = new Proxy(ports + 1, ROUND_TRIP)) {
      String join = "join --rpc http://" + far.address();
      shell.vatd(join + " --home b --trust-rpc" + Shell.addresses(ports + 10)).ok();
      join +=
          " --home c --trust-height %s --trust-hash %s"
              .formatted(tip, rpc(0).header(tip).blockHash());
      shell.vatd(join + Shell.addresses(ports + 20)).ok();
      configure("c", "^", "db_dir = \"elsewhere\"\n");

      List<Shell.Running> joiners =
          List.of(shell.startVatd("start --home b"), shell.startVatd("start --home c"));
      for (int node = 1; node <= 2; node++) {
        CometRpc joiner = rpc(node);
        joiners.get(node - 1).await(() -> Shell.heightAt(joiner) > 2 * SNAPSHOT);
        assertThat(joiner.status().earliestHeight()).isEqualTo(SNAPSHOT + 1);
      }
      assertThat(rpc(0).get("net_info").path("n_peers").asInt()).isEqualTo(2);
      for (Shell.Running joiner : joiners) {
        assertThat(joiner.stop().stderr()).doesNotContain("Snapshot rejected", "/dev/null/tmp");
      }
    }
    source.stop();

    assertThat(directory.resolve("c/data/state.db")).doesNotExist();
    assertThat(shell.vatd("rollback --home c -o json").json().path("lastBlock").asLong())
        .isGreaterThan(SNAPSHOT);
    assertThat(shell.vatd("verify --home c").ok()).contains("is sound");
  }

  /** It takes no snapshot but the one, so no joiner can wait for a later. */
  private Shell.Running startSource() throws IOException {
    String init = "init --home a --snapshot-interval 0 --authority " + Address.ofModule("test");
    shell.vatd(init + Shell.addresses(ports)).ok();
    configure("a", "timeout_commit = .*", "timeout_commit = \"1ms\"");
    shell.vatd("start --home a --halt-height", SNAPSHOT).ok();
    shell.vatd("snapshots export --home a").ok();
    shell
        .vatd("start --home a --log-level warn --halt-height", SNAPSHOT + BLOCKS_SINCE_SNAPSHOT)
        .ok();
    configure("a", "timeout_commit = .*", "timeout_commit = \"500ms\"");
    Shell.Running source = shell.startVatd("start --home a");
    source.await(() -> Shell.heightAt(rpc(0)) > SNAPSHOT + BLOCKS_SINCE_SNAPSHOT);
    return source;
  }

  private void configure(String home, String pattern, String replacement) throws IOException {
    Path file = new Home(directory.resolve(home)).configToml();
    Files.writeString(file, Files.readString(file).replaceFirst(pattern, replacement));
  }

  private CometRpc rpc(int node) {
    return new CometRpc("http://127.0.0.1:" + (ports + 10 * node + 1));
  }
}
