package org.vatchain.remote.link;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Timer;
import java.util.TimerTask;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.BadInput;

/** When the certificate in a directory ends. */
public record Expiry(Path directory, Instant time) {
  private static final Logger LOG = LoggerFactory.getLogger(Expiry.class);
  private static final Duration NOTICE = Duration.ofDays(90);

  /** The longest that a certificate is made for. */
  public static final int DAYS_MAX = 3650;

  private static final String REMEDY =
      "run \"vatd worker certificates DIR --renew\", copy DIR/worker to each worker, and restart"
          + " the workers and then the node";

  @SuppressWarnings("JavaUtilDate") // A certificate gives no other.
  public static Expiry of(Path directory) {
    try (InputStream pem = Files.newInputStream(directory.resolve(Tls.CERTIFICATE))) {
      X509Certificate certificate =
          (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(pem);
      return new Expiry(directory, certificate.getNotAfter().toInstant());
    } catch (IOException | CertificateException e) {
      throw Tls.unusable(directory, e);
    }
  }

  /** Logs the warning, while there is one, now and every day until the timer is cancelled. */
  public static Timer watch(@Nullable Path directory) {
    Expiry expiry = directory == null ? null : of(directory);
    Timer timer = new Timer("certificate-expiry", true);
    if (expiry != null) {
      TimerTask warn =
          new TimerTask() {
            @Override
            public void run() {
              expiry.warningAt(Instant.now()).ifPresent(LOG::warn);
            }
          };
      timer.schedule(warn, 0, Duration.ofDays(1).toMillis());
    }
    return timer;
  }

  public Optional<String> warningAt(Instant now) {
    if (time.isAfter(now.plus(Duration.ofDays(DAYS_MAX + 1)))) {
      return Optional.of(saying("never expires, so a stolen copy is good for ever"));
    }
    return now.plus(NOTICE).isBefore(time)
        ? Optional.empty()
        : Optional.of(saying((now.isBefore(time) ? "expires at " : "expired at ") + time));
  }

  /** Says so here, where a handshake would only fail. */
  void requireAfter(Instant now) {
    if (!time.isAfter(now)) {
      throw new BadInput(warningAt(now).orElseThrow());
    }
  }

  private String saying(String what) {
    return "the certificate in " + directory + " " + what + "; " + REMEDY;
  }
}
