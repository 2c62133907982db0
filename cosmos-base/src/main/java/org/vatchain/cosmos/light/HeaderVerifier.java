package org.vatchain.cosmos.light;

import static org.vatchain.cdp.BadInput.require;

import java.time.Duration;
import java.time.Instant;

/**
 * Says whether a block follows from a trusted one. It checks each vote's signature at most twice.
 *
 * @param level how much of the trusted power must have voted for a block that is not the next
 * @param trustingPeriod how long after a block its validators are still believed
 * @param clockDriftMax how far a block's time may be ahead of the present
 */
public record HeaderVerifier(TrustLevel level, Duration trustingPeriod, Duration clockDriftMax) {
  /** What can be said of a block in which no fault was found. */
  public enum Verdict {
    VERIFIED,
    /** Too few of the trusted validators voted for it. A block in between may bridge the gap. */
    TOO_FAR,
    /** The trusted block is past the trusting period, and vouches for nothing. */
    EXPIRED
  }

  /**
   * Judges a block.
   *
   * @throws BadInput if it cannot be a later block of the trusted chain
   */
  public Verdict verify(Trusted trusted, SignedBlock block, Instant now) {
    if (hasExpired(trusted, now)) {
      return Verdict.EXPIRED;
    }
    require(block.header().getChainId().equals(trusted.chainId()), "it is of another chain");
    require(block.height() > trusted.height(), "it is no higher than the trusted block");
    require(block.time().isAfter(trusted.time()), "it is no later than the trusted block");
    require(
        Duration.between(now, block.time()).compareTo(clockDriftMax) < 0,
        "its time is in the future");
    if (block.height() - 1 == trusted.height()) {
      require(
          block.header().getValidatorsHash().equals(trusted.nextValidatorsHash()),
          "its validators are not those that the trusted block announced");
    } else if (!block.hasVotesOf(trusted.voters(), level)) {
      return Verdict.TOO_FAR;
    }
    // Last, since anyone can make up thousands of validators whose signatures take time to check.
    require(block.isDecided(), "its votes are not of over two thirds of the power");
    return Verdict.VERIFIED;
  }

  /**
   * Judges a block that is offered as evidence, and so may have any height and time.
   *
   * @throws BadInput if its own validators did not decide it
   */
  public Verdict verifyEvidence(Trusted trusted, SignedBlock block, Instant now) {
    if (hasExpired(trusted, now)) {
      return Verdict.EXPIRED;
    } else if (!block.hasVotesOf(trusted.voters(), level)) {
      return Verdict.TOO_FAR;
    }
    require(block.isDecided(), "its votes are not of over two thirds of the power");
    return Verdict.VERIFIED;
  }

  private boolean hasExpired(Trusted trusted, Instant now) {
    return Duration.between(trusted.time(), now).compareTo(trustingPeriod) >= 0;
  }
}
