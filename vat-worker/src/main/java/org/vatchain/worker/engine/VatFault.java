package org.vatchain.worker.engine;

import static java.util.Objects.requireNonNull;

/**
 * A step cannot go on, for a cause that is the same on every replica. The step is undone, and the
 * message may reach a hash.
 */
public final class VatFault extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** How an engine says that a delivery has passed its limit. */
  public static final String OUT_OF_COMPUTRONS = "the vat ran out of computrons";

  public static final String OUT_OF_STACK = "the vat overflowed its stack";
  public static final String OUT_OF_MEMORY = "the vat ran out of memory";

  /** Why a message is declined that was queued behind the upgrade which took its target away. */
  public static final String ABANDONED = "the object was abandoned when its vat was upgraded";

  private static final String OVER_LIMIT = "the delivery exceeded its limit of ";

  private final boolean declined;

  private VatFault(String message, boolean declined) {
    super(message, null, false, false);
    this.declined = declined;
  }

  public VatFault(String message) {
    this(message, false);
  }

  public static VatFault illegalSyscall(String cause) {
    return new VatFault("illegal syscall: " + cause);
  }

  public static VatFault overLimit(long computronsMax) {
    return new VatFault(OVER_LIMIT + computronsMax + " computrons");
  }

  /** Whether a reason is one that a higher limit on computrons could have avoided. */
  public static boolean isOverComputrons(String reason) {
    return reason.equals(OUT_OF_COMPUTRONS) || reason.startsWith(OVER_LIMIT);
  }

  /** The vat is sound, and only turns down a message. */
  public static VatFault decline(String reason) {
    return new VatFault(reason, true);
  }

  public boolean isDeclined() {
    return declined;
  }

  public String reason() {
    return requireNonNull(getMessage());
  }
}
