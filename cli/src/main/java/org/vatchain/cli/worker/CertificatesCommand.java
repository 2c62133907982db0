package org.vatchain.cli.worker;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.terminal.Output;
import org.vatchain.remote.link.Expiry;
import org.vatchain.remote.link.Tls;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd worker certificates}. */
@Command(
    name = "certificates",
    description = {
      "Make the certificates by which a node and its workers know each other.",
      "DIR/node is for the node's --worker-tls, and DIR/worker for each worker's --tls."
    },
    footer = {"  vatd worker certificates tls", "  vatd worker certificates tls --renew"})
final class CertificatesCommand implements Runnable {
  @Parameters(paramLabel = "DIR", description = "Where to write them.")
  private Path directory;

  @Option(
      names = "--days",
      paramLabel = "N",
      description = "How long they last (default: ${DEFAULT-VALUE}).")
  private int days = 730;

  @Option(names = "--renew", description = "Replace those in DIR, with new keys. No vat is lost.")
  private boolean renew;

  @Mixin private Output output;

  @Override
  public void run() {
    Path node = directory.resolve("node");
    Path worker = directory.resolve("worker");
    boolean exist = Files.exists(node) || Files.exists(worker);
    if (exist && !renew) {
      throw new BadInput(directory + " holds certificates already; to replace them, give --renew");
    } else if (renew && !exist) {
      throw new BadInput(directory + " has no node or worker directory, so nothing to renew");
    } else if (days < 1 || days > Expiry.DAYS_MAX) {
      throw new BadInput("--days is from 1 to " + Expiry.DAYS_MAX + ", not " + days);
    }
    Instant expiry = Instant.now().plus(Duration.ofDays(days)).truncatedTo(ChronoUnit.SECONDS);
    try {
      CertificateAuthority authority = new CertificateAuthority(expiry);
      authority.issue("node.vatchain.invalid", KeyPurposeId.id_kp_clientAuth, node);
      authority.issue(Tls.WORKER_NAME, KeyPurposeId.id_kp_serverAuth, worker);
    } catch (GeneralSecurityException | IOException e) {
      throw new LocalFault("cannot make certificates", e);
    }
    output.print(
        Json.object()
            .put("node", node.toString())
            .put("worker", worker.toString())
            .put("expires", expiry.toString()));
  }
}
