package org.vatchain.kernel.rules;

import static java.util.Objects.requireNonNullElse;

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
record Postage(KernelState state, Accounts accounts) {
  /** What a waiting delivery takes beyond its data. */
  private static final long ITEM_BYTES = 256;

  private static final long SLOT_BYTES = 16;

  /** Past this, each further message moves its sender's clock on, and the more the further past. */
  private static final long FREE_BYTES = 8 << 20;

  private static final long BYTES_PER_COMPUTRON_OF_DELAY = 4;

  /** Two deliveries can send no more. */
  private static final long BYTES_MAX = 64 << 20;

  /** Counts a message as waiting, or refuses it. One with no result comes from the kernel. */
  void stamp(Route route, Message message) {
    PromiseRef result = message.result();
    if (result == null) {
      return;
    }
    long waiting = requireNonNullElse(state.waitingBytes.get(route), 0L);
    press(route.party(), waiting);
    CapData data = message.methargs();
    long bytes = ITEM_BYTES + data.body().length() + SLOT_BYTES * data.slots().size();
    state.causes.insert(result, new Cause.Sent(route, bytes));
    state.waitingBytes.put(route, waiting + bytes);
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

  /** The answers that a sender has yet to take count too, since each came of a message. */
  void press(String party, long waitingBytes) {
    VatId routing = state.routing.get();
    VatState sender = routing == null ? null : state.vat(routing);
    boolean sendsNow = sender != null && sender.party().equals(party);
    long bytes =
        waitingBytes + (sender != null && sendsNow ? ITEM_BYTES * sender.noticeCount.get() : 0);
    if (sender != null && sendsNow && bytes > FREE_BYTES) {
      sender.clock.add((Math.min(bytes, BYTES_MAX) - FREE_BYTES) / BYTES_PER_COMPUTRON_OF_DELAY);
    }
    if (bytes >= BYTES_MAX) {
      throw new BadInput("the sender has " + BYTES_MAX + " bytes of messages and answers waiting");
    }
  }
}
