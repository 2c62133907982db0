package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Server;
import io.grpc.ServerCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A client reaches a node behind TLS, if it trusts the certificate. */
class TlsClientIT {
  private static final String PASSWORD = "test-only";

  @TempDir Path directory;

  @Test
  void onlyATrustedCertificateIsAccepted() throws IOException, GeneralSecurityException {
    Path keys = directory.resolve("keys.p12");
    try (Shell shell = new Shell(directory)) {
      Path keytool = Path.of(System.getProperty("java.home"), "bin", "keytool");
      shell
          .run(
              keytool,
              "-genkeypair",
              "-keyalg",
              "EC",
              "-dname",
              "CN=node",
              "-ext",
              "san=ip:127.0.0.1",
              "-keystore",
              keys,
              "-storepass",
              PASSWORD)
          .ok();
      Server server = serveNothing(keys);
      try {
        String status = "status --grpc https://127.0.0.1:" + server.getPort();
        assertThat(shell.vatd(status).complaint())
            .contains("no TLS connection", "certification path");

        shell.export(
            "VATD_JAVA_OPTS",
            "-Djavax.net.ssl.trustStore="
                + keys
                + " -Djavax.net.ssl.trustStorePassword="
                + PASSWORD);
        assertThat(shell.vatd(status).complaint()).contains("Method not found: vatchain.v1.Query");
      } finally {
        server.shutdownNow();
      }
    }
  }

  /** Its refusal of every method shows that a request got through. */
  private static Server serveNothing(Path keys) throws IOException, GeneralSecurityException {
    KeyManagerFactory managers =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    managers.init(
        KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
    ServerCredentials credentials =
        TlsServerCredentials.newBuilder().keyManager(managers.getKeyManagers()).build();
    return NettyServerBuilder.forAddress(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), credentials)
        .build()
        .start();
  }
}
