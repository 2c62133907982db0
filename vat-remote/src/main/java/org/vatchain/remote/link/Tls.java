package org.vatchain.remote.link;

import com.google.common.net.HostAndPort;
import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.InsecureServerCredentials;
import io.grpc.ServerCredentials;
import io.grpc.TlsChannelCredentials;
import io.grpc.TlsServerCredentials;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;

/**
 * Mutual TLS, from a directory with a key, its certificate, and that of the authority which signed
 * both sides'. Without one, only loopback may be used.
 */
public final class Tls {
  public static final String AUTHORITY = "ca.pem";
  public static final String CERTIFICATE = "cert.pem";
  public static final String KEY = "key.pem";

  /** The authority serves one node alone, so every worker goes by this name, at any address. */
  public static final String WORKER_NAME = "worker.vatchain.invalid";

  private Tls() {}

  static ServerCredentials forWorker(HostAndPort address, @Nullable Path directory) {
    if (directory == null) {
      requireLoopback(address, "--tls");
      return InsecureServerCredentials.create();
    }
    Expiry.of(directory).requireAfter(Instant.now());
    try {
      return TlsServerCredentials.newBuilder()
          .keyManager(file(directory, CERTIFICATE), file(directory, KEY))
          .trustManager(file(directory, AUTHORITY))
          .clientAuth(TlsServerCredentials.ClientAuth.REQUIRE)
          .build();
    } catch (IOException e) {
      throw unusable(directory, e);
    }
  }

  static ChannelCredentials forNode(HostAndPort address, @Nullable Path directory) {
    if (directory == null) {
      requireLoopback(address, "--worker-tls");
      return InsecureChannelCredentials.create();
    }
    Expiry.of(directory).requireAfter(Instant.now());
    try {
      return TlsChannelCredentials.newBuilder()
          .keyManager(file(directory, CERTIFICATE), file(directory, KEY))
          .trustManager(file(directory, AUTHORITY))
          .build();
    } catch (IOException e) {
      throw unusable(directory, e);
    }
  }

  static BadInput unusable(@Nullable Path directory, Exception cause) {
    String missing = cause instanceof NoSuchFileException ? " does not exist" : "";
    return new BadInput(
        "cannot use the certificates in " + directory + ": " + cause.getMessage() + missing, cause);
  }

  private static File file(Path directory, String name) {
    return directory.resolve(name).toFile();
  }

  private static void requireLoopback(HostAndPort address, String option) {
    try {
      if (!Stream.of(InetAddress.getAllByName(address.getHost()))
          .allMatch(InetAddress::isLoopbackAddress)) {
        throw new BadInput(
            ("%s is not on loopback, so it needs mutual TLS: run \"vatd worker certificates DIR\","
                    + " and give %s")
                .formatted(address, option));
      }
    } catch (UnknownHostException e) {
      throw new BadInput("cannot find the address of " + address.getHost(), e);
    }
  }
}
