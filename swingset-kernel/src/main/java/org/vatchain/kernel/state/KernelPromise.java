package org.vatchain.kernel.state;

import com.google.common.collect.ImmutableList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.worker.protocol.Resolution;
import org.vatchain.worker.protocol.VatId;

/**
 * A promise that some vat or queued item mentions. Who decides it is in that vat's holdings.
 *
 * @param count the vats, queued items and resolutions that mention it
 * @param resolution null while it is unresolved
 * @param awaited whether messages have been sent to it while it was unresolved
 * @param watch who in the host is to hear of its resolution
 */
public record KernelPromise(
    long count,
    @Nullable Resolution resolution,
    List<VatId> subscribers,
    boolean awaited,
    @Nullable Watch watch) {
  /** An action that a promise answers. */
  public record Watch(String id, Audience audience) {}

  /** Who hears an answer, which decides its form. */
  public enum Audience {
    /** The chain's store: an answer is bounded, and a rejection is text. */
    CHAIN,
    /** The operator of a solo chain: an answer is whole, and a rejection is JSON too. */
    OPERATOR,
    /** Genesis, which only cares for a failure. */
    GENESIS,
    /** The host has only passed on some news. */
    NOBODY
  }

  public static KernelPromise unresolved(@Nullable Watch watch) {
    return new KernelPromise(0, null, List.of(), false, watch);
  }

  public KernelPromise withCount(long newCount) {
    return new KernelPromise(newCount, resolution, subscribers, awaited, watch);
  }

  public KernelPromise withSubscriber(VatId vat) {
    List<VatId> more = ImmutableList.<VatId>builder().addAll(subscribers).add(vat).build();
    return new KernelPromise(count, resolution, more, awaited, watch);
  }

  public KernelPromise unwatched() {
    return new KernelPromise(count, resolution, subscribers, awaited, null);
  }

  public KernelPromise asAwaited() {
    return new KernelPromise(count, resolution, subscribers, true, watch);
  }

  public KernelPromise resolvedTo(Resolution settled) {
    return new KernelPromise(count, settled, List.of(), false, null);
  }
}
