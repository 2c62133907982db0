package org.vatchain.kernel.rules;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.state.Cause;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.Route;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Message;
import org.vatchain.worker.protocol.VatId;

/**
 * Keeps count of the messages that each party has waiting, and presses back on one that has many.
 *
 * <p>A sender is slowed and never stopped, since two vats that waited for each other's queues would
 * wait for ever, and a paused receiver could freeze whoever had written to it.
 */
record Postage(KernelState state, BillingAccounts accounts) {
  /** What a waiting delivery takes beyond its data. */
  private static final long ITEM_BYTES = 256;

  private static final long SLOT_BYTES = 16;

  /** Past this, each further message moves its sender's clock on, and the more the further past. */
  private static final long FREE_BYTES = 8 << 20;

  private static final long BYTES_PER_COMPUTRON_OF_DELAY = 4;

  /** Two deliveries can send no more. */
  private static final long BYTES_MAX = 64 << 20;

  /** Counts a message as waiting. One with no result is a device's, or the kernel's own. */
  void stamp(Route route, Message message) {
    PromiseRef result = message.result();
    if (result == null) {
      return;
    }
    CapData data = message.methargs();
    long bytes = ITEM_BYTES + data.body().length() + SLOT_BYTES * data.slots().size();
    state.causes.insert(result, new Cause.Sent(route, bytes));
    state.waitingBytes.put(route, waiting(route) + bytes);
    accounts.grow(route.party(), bytes, 0);
  }

  /** Ends the wait of a delivery with this result, and returns its cause. */
  @CanIgnoreReturnValue
  @Nullable Cause cancel(@Nullable PromiseRef result) {
    Cause cause = result == null ? null : state.causes.remove(result);
    if (cause instanceof Cause.Sent sent) {
      long left = state.waitingBytes.require(sent.route()) - sent.bytes();
      if (left == 0) {
        state.waitingBytes.remove(sent.route());
      } else {
        state.waitingBytes.put(sent.route(), left);
      }
      accounts.grow(sent.route().party(), -sent.bytes(), 0);
    }
    return cause;
  }

  /** Ends the wait for a service's answer, if this promise was for one. */
  void answered(PromiseRef result) {
    if (state.causes.get(result) instanceof Cause.Sent sent && sent.route().receiver() == null) {
      cancel(result);
    }
  }

  /**
   * Lets a message go on, or refuses it. The answers that its sender has yet to take count as
   * waiting too, since each came of a message.
   */
  void press(Route route) {
    long bytes = waiting(route);
    VatId routing = state.routing.get();
    if (routing != null && state.vat(routing).party().equals(route.party())) {
      VatState sender = state.vat(routing);
      bytes += ITEM_BYTES * sender.noticeCount.get();
      long over = Longs.constrainToRange(bytes, FREE_BYTES, BYTES_MAX) - FREE_BYTES;
      sender.clock.add(over / BYTES_PER_COMPUTRON_OF_DELAY);
    }
    if (bytes >= BYTES_MAX && !route.party().equals(Router.KERNEL)) {
      throw new BadInput("the sender has " + BYTES_MAX + " bytes of messages and answers waiting");
    }
  }

  private long waiting(Route route) {
    return requireNonNullElse(state.waitingBytes.get(route), 0L);
  }
}
