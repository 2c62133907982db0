package org.vatchain.cli.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ObjectArrays;
import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.AppConfig;
import org.vatchain.remote.link.Engines;
import org.vatchain.remote.link.Expiry;
import org.vatchain.remote.link.NodeRun;
import org.vatchain.remote.link.Tls;
import org.vatchain.remote.link.WorkerChannel;
import org.vatchain.remote.link.WorkerServer;
import org.vatchain.worker.MemoryLimits;
import picocli.CommandLine;

/** Certificates from their making to their end, on a real worker. */
@Timeout(value = 1, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CertificatesTest {
  private static final NodeRun NODE =
      new NodeRun("node", 1, "", false, Engines.describe(List.of()));

  @TempDir Path directory;

  @Test
  void theyLastTwoYearsAndWarnInTheLastNinetyDays() {
    certificates();
    Instant now = Instant.now();
    for (String side : List.of("node", "worker")) {
      Expiry expiry = Expiry.of(directory.resolve(side));
      assertThat(expiry.warningAt(now.plus(Duration.ofDays(639)))).isEmpty();
      assertThat(expiry.warningAt(now.plus(Duration.ofDays(641))).orElseThrow())
          .contains("expires at " + expiry.time(), "--renew");
    }
    assertThatThrownBy(this::certificates).hasMessageContaining("give --renew");
    assertThatThrownBy(() -> certificates("--renew", "--days=0")).hasMessageContaining("1 to 3650");
  }

  @Test
  void thoseThatNeverExpireWorkWithAWarningAndRenewingKeepsTheWorker() throws Exception {
    issue(Instant.parse("9999-12-31T23:59:59Z"));
    assertThat(Expiry.of(directory.resolve("node")).warningAt(Instant.now()).orElseThrow())
        .contains("never expires");
    String worker = meet();
    certificates("--renew");
    assertThat(Expiry.of(directory.resolve("node")).warningAt(Instant.now())).isEmpty();
    assertThat(meet()).isEqualTo(worker);
  }

  @Test
  void neitherSideStartsWithOneThatHasExpired() throws Exception {
    issue(Instant.parse("2020-01-01T00:00:00Z"));
    assertThatThrownBy(this::meet)
        .hasMessageContainingAll("worker expired at 2020-01-01", "--renew");
    assertThatThrownBy(
            () -> new WorkerChannel(AppConfig.address("127.0.0.1:1"), directory.resolve("node")))
        .hasMessageContaining("node expired at 2020-01-01");
  }

  private void certificates(String... options) {
    String[] arguments = ObjectArrays.concat(directory.toString(), options);
    CommandLine.populateCommand(new CertificatesCommand(), arguments).run();
  }

  private void issue(Instant expiry) throws GeneralSecurityException, IOException {
    CertificateAuthority authority = new CertificateAuthority(expiry);
    authority.issue(
        "node.vatchain.invalid", KeyPurposeId.id_kp_clientAuth, directory.resolve("node"));
    authority.issue(Tls.WORKER_NAME, KeyPurposeId.id_kp_serverAuth, directory.resolve("worker"));
  }

  /** Starts the worker, and returns the id that it gives the node. */
  private String meet() {
    WorkerServer.Options options =
        new WorkerServer.Options(
            HostAndPort.fromParts("127.0.0.1", 0),
            directory.resolve("worker"),
            1,
            1,
            MemoryLimits.ofThisMachine(),
            List.of());
    try (WorkerServer worker = WorkerServer.start(directory.resolve("home"), options);
        WorkerChannel channel = new WorkerChannel(worker.address(), directory.resolve("node"))) {
      return channel.identify(NODE);
    }
  }
}
