package org.vatchain.node.monitor;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Effect;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Message;

/**
 * Works out which step's effects produced a later input. The kernel does not record this, since it
 * would then be part of every hash.
 *
 * <p>A message is known by its result promise, and a notification by the promise that it reports. A
 * message with no result is known by its target and content; alike ones arrive in the order sent.
 */
final class Causes {
  /** How many promises, and how many messages with no result, are remembered. */
  private static final int REMEMBERED_MAX = 40_000;

  /** A message with no result. One sent to a promise arrives at another target, so it has none. */
  private record Likeness(@Nullable Kref target, int contentHash) {}

  /** The last step to send, receive or resolve each promise, the oldest promise first. */
  private final Map<PromiseRef, Long> byPromise = new LinkedHashMap<>();

  private final Map<Likeness, Queue<Long>> byLikeness = new LinkedHashMap<>();
  private int undelivered;

  /** Gives the id of the step that caused a delivery, if that is known. */
  @Nullable Long delivered(long id, Delivery delivery) {
    if (delivery instanceof Delivery.Notify notify) {
      return byPromise.get(notify.resolutions().get(0).promise());
    } else if (delivery.message() != null) {
      Message message = delivery.message();
      // If this step faults, it is what rejects the result.
      return message.result() == null ? takeSender(message) : link(message.result(), id);
    }
    return null;
  }

  void performed(long id, Effect effect) {
    if (effect instanceof Effect.Resolve resolve) {
      resolve.resolutions().forEach(resolution -> link(resolution.promise(), id));
    } else if (effect instanceof Effect.Send send) {
      Message message = send.message();
      if (message.result() != null) {
        link(message.result(), id);
      } else if (message.target() instanceof Kref.ObjectRef) {
        addSender(new Likeness(message.target(), message.methargs().hashCode()), id);
      } else if (message.target().isPromise()) {
        addSender(new Likeness(null, message.methargs().hashCode()), id);
      }
    }
  }

  @CanIgnoreReturnValue
  private @Nullable Long link(PromiseRef promise, long id) {
    Long before = byPromise.put(promise, id);
    if (byPromise.size() > REMEMBERED_MAX) {
      byPromise.remove(byPromise.keySet().iterator().next());
    }
    return before;
  }

  private void addSender(Likeness likeness, long id) {
    byLikeness.computeIfAbsent(likeness, unused -> new ArrayDeque<>(1)).add(id);
    if (++undelivered > REMEMBERED_MAX) {
      take(byLikeness.keySet().iterator().next());
    }
  }

  private @Nullable Long takeSender(Message message) {
    int contentHash = message.methargs().hashCode();
    Long sender = take(new Likeness(message.target(), contentHash));
    return sender != null ? sender : take(new Likeness(null, contentHash));
  }

  @CanIgnoreReturnValue
  private @Nullable Long take(Likeness likeness) {
    Queue<Long> senders = byLikeness.get(likeness);
    if (senders == null) {
      return null;
    } else if (senders.size() == 1) {
      byLikeness.remove(likeness);
    }
    undelivered--;
    return senders.remove();
  }
}
