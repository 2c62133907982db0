package org.vatchain.kernel.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.codec.Tag;
import org.vatchain.worker.bundle.Bundle;

/**
 * Something that the host asks of the kernel. The host has checked who may ask.
 *
 * <p>An action with an {@code id} is answered by exactly one {@link Report.Settled}, in this block
 * or a later one. Whatever is wrong with it, the answer is a rejection that names the cause. JSON
 * here is plain JSON, never smallcaps.
 */
public sealed interface Action {
  /**
   * Starts the first vats, calls {@code bootstrap(vats, devices)} on the one named, and runs until
   * all is quiet. If that fails, collecting the step throws {@link BadInput}.
   */
  @Tag(1)
  record Genesis(
      KernelParams params,
      List<NamedBundle> bundles,
      List<VatSpec> vats,
      @Nullable String bootstrap)
      implements Action {}

  /**
   * Calls a method that a vat has published. It gets {@code callerJson}, such as {@code {"sender":
   * "…"}}, as its first argument, with its {@code height} and {@code time} as bigints, and then the
   * items of the array {@code argsJson}. If the caller has {@code funds}, the method must be
   * payable, and {@link Report.Accepted} says when they are the vat's. A sender with a slash is of
   * another chain, and always has funds. Its method must be among the vat's {@code ibcPayable}.
   */
  @Tag(2)
  record Call(String id, String vat, String method, String callerJson, String argsJson)
      implements Action {}

  /** Calls a named vat's root object, published or not. No transaction may cause this. */
  @Tag(3)
  record CallRoot(String id, String vat, String method, String argsJson) implements Action {}

  /** Installs a bundle, unless its id is taken. Fulfils with the id. */
  @Tag(4)
  record InstallBundle(String id, Bundle bundle) implements Action {}

  /** Starts a vat. Fulfils with {@code {"vat": "v7"}}. */
  @Tag(5)
  record Deploy(String id, VatSpec vat) implements Action {}

  /**
   * Gives a vat, by name or id, new code. Fulfils with {@code {"incarnationNumber": 1}}; a dry run
   * that finds no difference fulfils with the number unchanged.
   *
   * @param parametersJson a plain JSON object, or empty for the vat's last parameters
   */
  @Tag(6)
  record Upgrade(String id, String vat, Code code, String parametersJson, UpgradeStyle style)
      implements Action {}

  /** Ends a vat, by name or id. */
  @Tag(7)
  record Terminate(String id, String vat, String reason) implements Action {}

  /** Replaces the parameters, from the next block. */
  @Tag(8)
  record SetParams(KernelParams params) implements Action {}

  /** Answers a {@link Report.Request}: with a JSON value, or with the text of an error. */
  @Tag(9)
  record Answer(long request, boolean fulfilled, String result) implements Action {}

  /**
   * Has every vat collect its garbage now, and not only when its own schedule says. No transaction
   * may cause this. It lets an audit tell a leak from what is merely still to be collected.
   */
  @Tag(10)
  record CollectGarbage() implements Action {}

  /** Frees the history of a vat, by name or id, and has it keep none from now on. */
  @Tag(11)
  record DropHistory(String id, String vat) implements Action {}

  /** Frees a bundle that no vat could still ask for. Fulfils with its id. */
  @Tag(12)
  record UninstallBundle(String id, String bundleId) implements Action {}

  /**
   * Precedes the call, deployment or upgrade with this id, and gives it a limit. What it leaves is
   * credited to its vat. A vat whose deployment has one is billed, and any other is exempt.
   *
   * @param gas what its transaction had, for the words of a rejection
   */
  @Tag(13)
  record Purchase(String id, long gas, long computrons) implements Action {}

  /** Adds to the credit of a name that has an {@link BillingAccount}. */
  @Tag(14)
  record Fund(String vat, long computrons) implements Action {}

  /** Says by how many bytes the host's storage under such a name has grown. */
  @Tag(15)
  record Stored(String vat, long bytes) implements Action {}

  /** Sets the computrons that a megabyte costs for a day. */
  @Tag(16)
  record SetRent(long computrons) implements Action {}

  /** Ends one of a block's rounds. The actions after it are the host's answer to that round. */
  @Tag(17)
  record NextRound() implements Action {}

  /**
   * Precedes the genesis of a chain that runs Agoric's stack, whose bootstrap vat then gets {@code
   * devices.bridge}.
   *
   * @param argvJson becomes that vat's parameter {@code argv}
   * @param firstActions each enters once all before it has come to rest, and may fail the genesis
   */
  @Tag(18)
  record OpenBridge(String argvJson, List<Bridged> firstActions) implements Action {}

  /**
   * Calls {@code inbound(port, json)} on the bridge's handler.
   *
   * @param id empty if nobody awaits the outcome
   * @param sender whose line it waits in
   */
  @Tag(19)
  record Bridged(String id, String sender, Precedence precedence, String port, String json)
      implements Action {}

  /** How an action for the bridge waits. */
  enum Precedence {
    /** It takes its sender's turn, once the stack has room. */
    ORDINARY,
    /** The same, and its sender's later actions wait until it has settled. */
    BLOCKING,
    /** It waits only for its own sender's earlier actions. */
    URGENT
  }

  /** A bundle that is installed at genesis, and that vatAdmin also knows by name, if it has one. */
  record NamedBundle(@Nullable String name, Bundle bundle) {}

  /** How new code takes over. */
  enum UpgradeStyle {
    /** It starts on the vat's durable state. */
    DURABLE,
    /** It is fed the vat's history, and must send and resolve what the old code did. */
    REPLAY,
    /** As {@link #REPLAY}, but the old code carries on whatever the outcome. */
    REPLAY_DRY_RUN
  }
}
