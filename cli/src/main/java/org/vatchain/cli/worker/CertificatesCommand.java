package org.vatchain.cli.worker;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.terminal.Output;
import org.vatchain.remote.link.Tls;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code vatd worker certificates}. */
@Command(
    name = "certificates",
    description = {
      "Make the certificates by which a node and its workers know each other.",
      "DIR/node is for the node's --worker-tls, and DIR/worker for each worker's --tls."
    })
final class CertificatesCommand implements Runnable {
  @Parameters(paramLabel = "DIR", description = "Where to write them.")
  private Path directory;

  @Mixin private Output output;

  @Override
  public void run() {
    Path node = directory.resolve("node");
    Path worker = directory.resolve("worker");
    if (Files.exists(node) || Files.exists(worker)) {
      throw new BadInput(directory + " holds certificates already; name a new directory");
    }
    try {
      CertificateAuthority authority = new CertificateAuthority();
      authority.issue("node.vatchain.invalid", KeyPurposeId.id_kp_clientAuth, node);
      authority.issue(Tls.WORKER_NAME, KeyPurposeId.id_kp_serverAuth, worker);
    } catch (GeneralSecurityException | IOException e) {
      throw new LocalFault("cannot make certificates", e);
    }
    output.print(Json.object().put("node", node.toString()).put("worker", worker.toString()));
  }
}
