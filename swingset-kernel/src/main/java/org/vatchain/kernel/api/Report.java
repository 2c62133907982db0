package org.vatchain.kernel.api;

import org.vatchain.cdp.Hash;
import org.vatchain.cdp.codec.Tag;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.VatId;

/** Something that a kernel step tells the host, which mirrors it in its own store. */
public sealed interface Report {
  /**
   * A living vat as the block leaves it. One is reported for each vat that changed, after all other
   * reports.
   *
   * @param name unique for a vat that the host started; otherwise a mere label
   * @param step the last step collected, or 0 if there is none yet
   * @param hash the vat's hash after {@code step}
   * @param computrons all that it has been charged
   */
  @Tag(1)
  record VatChanged(
      VatId id,
      String name,
      String workerVersion,
      long incarnation,
      long step,
      Hash hash,
      long computrons,
      long inputQueueLength,
      long outputQueueLength)
      implements Report {}

  /** A vat has ended. Its state is no longer part of the chain's. */
  @Tag(2)
  record VatEnded(VatId id, String name, String reason) implements Report {}

  /** Transactions may now call this vat, or no longer. */
  @Tag(3)
  record Published(String vat, boolean published) implements Report {}

  @Tag(4)
  record BundleInstalled(String bundleId) implements Report {}

  /** An action's outcome: a plain JSON value of at most 64 KiB, or the text of an error. */
  @Tag(5)
  record Settled(String id, boolean fulfilled, String result) implements Report {}

  /**
   * A named vat called a method of {@code chain} that only the host can serve. The host owes one
   * {@link Action.Answer}, in a later round or block, also for a method that it does not know.
   *
   * <p>A storage node's {@code setValue(text)} arrives as the method {@code setValue} with the
   * arguments {@code [path, text]}. The path is dot-separated, below the vat's own subtree, and
   * empty for that subtree's root. A node that keeps no sequence sends {@code setBareValue}. A
   * bigint arrives as a decimal string.
   *
   * <p>{@code pay} and {@code emit} get a third argument: the id of the call that the vat was
   * serving, or the empty string. The kernel has checked an event, and made its values strings.
   *
   * <p>A message out through the bridge has {@link #BRIDGE} and its port as the {@code vat}, and is
   * the only argument.
   */
  @Tag(6)
  record Request(long request, String vat, String method, String argsJson) implements Report {
    /** No vat's name begins so. */
    public static final String BRIDGE = ":";
  }

  /** A line that a vat wrote to its console or test log. Never part of the host's hashed state. */
  @Tag(7)
  record Console(VatId id, String name, String level, String text) implements Report {}

  /** The vat has taken a call, and any coins that came with it are the vat's from now on. */
  @Tag(8)
  record Accepted(String id) implements Report {}

  @Tag(9)
  record BundleUninstalled(String bundleId) implements Report {}

  @Tag(10)
  record AccountChanged(String vat, BillingAccount account) implements Report {}

  /** A new vat's work and bytes are billed to the account of this name. */
  @Tag(11)
  record Billed(VatId id, String payer) implements Report {}

  /** Follows the {@link VatChanged} of a vat that has transactions' calls waiting. */
  @Tag(12)
  record CallsWaiting(VatId id, long count) implements Report {}

  /** Ends the reports of one round. */
  @Tag(14)
  record RoundEnded() implements Report {}

  /** How many actions for the bridge wait, on a chain that has one. */
  @Tag(15)
  record BridgeWaiting(long count) implements Report {}

  /** The code that a vat runs from now on. A bundle is named by its id. */
  @Tag(13)
  record Runs(VatId id, Code code) implements Report {
    public static Runs of(VatId id, Program program) {
      String name = program.name();
      return new Runs(
          id, program.content() == null ? new Code.Java(name) : new Code.JavaScript(name));
    }
  }
}
