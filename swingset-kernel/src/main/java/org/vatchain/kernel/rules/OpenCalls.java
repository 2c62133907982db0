package org.vatchain.kernel.rules;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.state.KernelPromise;
import org.vatchain.kernel.state.KernelPromise.Audience;
import org.vatchain.kernel.state.KernelPromise.Watch;
import org.vatchain.kernel.state.Unanswered;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Message;
import org.vatchain.worker.protocol.Resolution;
import org.vatchain.worker.protocol.VatId;

/**
 * The host's calls that are under way: which one each step serves, and giving up on one. The host
 * is then told of a rejection, and the call's promise is left to its vat, which may still resolve
 * it.
 */
record OpenCalls(Core core) {
  private static final long PATIENCE_DAYS = 7;
  private static final long MILLIS_PER_DAY = 86_400_000;
  private static final int EXPIRED_PER_BLOCK_MAX = 1000;

  /** The call that a delivery serves, directly or through any chain of messages and awaits. */
  @Nullable PromiseRef originOf(VatState vat, Delivery delivery) {
    Message message = delivery.message();
    PromiseRef result = message == null ? null : message.result();
    PromiseRef origin = null;
    if (result != null) {
      // A result is named by its sender, and by the kernel if the host sent it.
      origin =
          result.origin() == 0
              ? result
              : core.state().vat(new VatId(result.origin())).origins.get(result);
    } else if (delivery instanceof Delivery.Notify notify) {
      origin = vat.origins.get(notify.resolutions().get(0).promise());
    }
    return watchOf(origin) == null ? null : origin;
  }

  /** The host's name for a transaction's call. */
  @Nullable String idOf(@Nullable PromiseRef call) {
    Watch watch = watchOf(call);
    return watch == null || watch.audience() != Audience.CHAIN ? null : watch.id();
  }

  /** Says that the vat has taken a call that brought coins. */
  void accept(@Nullable PromiseRef call) {
    Watch watch = watchOf(call);
    if (watch != null) {
      core.ledger().report(new Report.Accepted(watch.id()));
    }
  }

  /** Begins to count the days, if a transaction's call has had its first delivery and no answer. */
  void awaitAnswer(@Nullable PromiseRef call) {
    Watch watch = watchOf(call);
    if (call != null && watch != null && watch.audience() == Audience.CHAIN) {
      long deadline = core.state().timeMillis.get() + PATIENCE_DAYS * MILLIS_PER_DAY;
      core.state().unanswered.put(Unanswered.keyOf(call), new Unanswered(call, deadline));
    }
  }

  void expire() {
    for (int expired = 0; expired < EXPIRED_PER_BLOCK_MAX; expired++) {
      List<Bytes> oldest = core.state().unanswered.firstKeys(1);
      Unanswered call = oldest.isEmpty() ? null : core.state().unanswered.require(oldest.get(0));
      if (call == null || call.deadlineMillis() > core.state().timeMillis.get()) {
        return;
      }
      giveUp(
          call.result(),
          CapData.error("the vat took the call, and gave no answer in " + PATIENCE_DAYS + " days"));
    }
  }

  void giveUp(PromiseRef call, CapData reason) {
    KernelPromise entry = core.state().promises.require(call);
    core.state().promises.put(call, entry.unwatched());
    core.promises().answer(requireNonNull(entry.watch()), new Resolution(call, true, reason));
  }

  private @Nullable Watch watchOf(@Nullable PromiseRef call) {
    KernelPromise entry = call == null ? null : core.state().promises.get(call);
    return entry == null ? null : entry.watch();
  }
}
