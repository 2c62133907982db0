package org.vatchain.app.swingset;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.function.Supplier;
import org.vatchain.app.bridge.Port;

/**
 * Why the host refuses a vat's request. The vat gets an error whose message is the code, a colon
 * and the text. Both enter its heap, and so can change only with the app version.
 */
enum HostError {
  UNKNOWN_METHOD("the chain has no such method"),
  INVALID_ARGUMENTS("the arguments are nested too deeply, or hold too long a number"),
  INVALID_PATH("a storage path is up to 32 segments of letters, digits, _ and -"),
  INVALID_VALUE("a value is a string, and one path takes at most 1 MiB in a block"),
  PATH_TAKEN("Agoric's stack publishes under this vat's name"),
  INVALID_ADDRESS("the recipient must be an address of this chain"),
  INVALID_DENOM("a denomination is a letter and then 2 to 127 letters, digits, /, :, ., _ or -"),
  INVALID_COINS(
      "the coins must be 1 to 64 { denom, amount }, whole, of up to 256 bits and not all zero"),
  INVALID_FUNDS("a vat is funded with coins that it has, in the denominations of the action fee"),
  EXEMPT("the vat is exempt from bills"),
  BLOCKED_ADDRESS("the recipient is not allowed to receive funds"),
  INSUFFICIENT_FUNDS("the vat has insufficient funds");

  private final String text;

  HostError(String text) {
    this.text = text;
  }

  Port.Refused thrown() {
    return new Port.Refused(message());
  }

  /** Runs {@code work}, and puts this error in place of any that it is refused with. */
  @CanIgnoreReturnValue
  <T> T onRefusalOf(Supplier<T> work) {
    return Port.Refused.unlessValid(message(), work);
  }

  private String message() {
    return name() + ": " + text;
  }
}
