package org.vatchain.cli.query;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cli.Session;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.cosmos.light.HeaderVerifier;
import org.vatchain.cosmos.light.LightClient;
import org.vatchain.cosmos.light.SignedBlock;
import org.vatchain.cosmos.light.TrustLevel;
import org.vatchain.proto.comet.Header;
import org.vatchain.proto.comet.LightBlock;
import picocli.CommandLine.Option;

/** The options that say why a header is believed. */
final class TrustOptions {
  private static final Logger log = LoggerFactory.getLogger(TrustOptions.class);
  private static final Duration CLOCK_DRIFT_MAX = Duration.ofSeconds(10);
  private static final Duration LATEST_AGE_MAX = Duration.ofMinutes(10);

  /**
   * A header to prove against.
   *
   * @param verified whether it follows from a trusted block, or is only the node's word
   */
  record Believed(Header header, boolean verified) {
    /** Else a node could pass off a true answer of long ago as the latest. */
    void requireRecent(Instant now) {
      Instant time = Instant.ofEpochSecond(header.getTime().getSeconds());
      if (verified && time.plus(LATEST_AGE_MAX).isBefore(now)) {
        throw new BadInput(
            "the node's latest block is of %s, so it is behind; to ask anyway, give --height %s"
                .formatted(time, header.getHeight() - 1));
      }
    }
  }

  @Option(
      names = "--trust-height",
      paramLabel = "H",
      description = "Verify from this block, and remember it (default: what the home trusts).")
  private @Nullable Long height;

  @Option(names = "--trust-hash", paramLabel = "HASH", description = "That block's hash.")
  private @Nullable Hash hash;

  @Option(
      names = "--trust-period",
      paramLabel = "TIME",
      description = "How long a block vouches for later ones (default: 168h).")
  private @Nullable Duration period;

  @Option(
      names = "--trust-node",
      description = "Take the header on the node's word. For a node of your own.")
  private boolean trustNode;

  boolean anyGiven() {
    return trustNode || asksToVerify();
  }

  Believed header(Session session, long wanted, Instant now) {
    check();
    NodeClient node = session.node();
    LightBlock offered = node.cosmos().lightBlock(wanted);
    Header header = offered.getSignedHeader().getHeader();
    if (trustNode) {
      return new Believed(header, false);
    }
    HeaderVerifier verifier =
        new HeaderVerifier(
            TrustLevel.ONE_THIRD, requireNonNullElse(period, Duration.ofDays(7)), CLOCK_DRIFT_MAX);
    HomeTrust trust =
        new HomeTrust(
            session.home().path(),
            new LightClient(
                verifier, at -> at == wanted ? offered : node.cosmos().lightBlock(at), now));
    if (!offered.getSignedHeader().hasCommit()) {
      // Any node can claim to be a dev chain, so that is believed only where nothing is at stake.
      if (asksToVerify() || !node.isLocal() || !trust.isBlank()) {
        throw new BadInput(
            "the node's header is not signed; if it is a \"vatd dev\" of yours, give --trust-node");
      }
      log.warn("a dev chain signs no headers, so this one is taken on the node's word");
      return new Believed(header, false);
    }
    SignedBlock block =
        height == null || hash == null ? trust.verify(wanted) : trust.verify(wanted, height, hash);
    return new Believed(block.header(), true);
  }

  private boolean asksToVerify() {
    return height != null || hash != null || period != null;
  }

  private void check() {
    if (trustNode && asksToVerify()) {
      throw new BadInput("--trust-node verifies nothing, so it takes no other --trust option");
    } else if ((height == null) != (hash == null)) {
      throw new BadInput("give both --trust-height and --trust-hash");
    } else if (height != null && height < 1) {
      throw new BadInput("the trusted height is 1 or more, not " + height);
    }
  }
}
