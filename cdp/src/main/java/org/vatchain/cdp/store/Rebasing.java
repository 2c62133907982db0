package org.vatchain.cdp.store;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;

/**
 * Replaces the base from time to time, so that deltas stay bounded and a write has a constant cost.
 *
 * <p>A base is cut when the deltas outgrow the old one, and adopted when a quarter as much again
 * has been written. Both depend on history alone, and the build normally ends long before it is
 * needed. Only whoever runs steps uses this object.
 */
final class Rebasing {
  /** Deltas may always grow this large, so that a small store is not rewritten all the time. */
  private static final long DELTA_BYTES_MIN = 1 << 20;

  private final CheckpointFiles files;
  private final LongFunction<List<Bytes>> deltasAfter;
  private final Executor background;
  private @Nullable BaseBuild build;

  Rebasing(CheckpointFiles files, LongFunction<List<Bytes>> deltasAfter, Executor background) {
    this.files = files;
    this.deltasAfter = deltasAfter;
    this.background = background;
  }

  /** Takes the head that a step ends with, and adopts or cuts a base if that is due. */
  Head advance(Head head) {
    Track deltas = head.track(Head.DELTAS);
    Mark cut = head.cut();
    long deltaBytesMax = Math.max(deltas.checkpointBytes(), DELTA_BYTES_MIN);
    if (cut == null) {
      return deltas.journalBytes() > deltaBytesMax ? head.withCut(deltas.end()) : head;
    } else if (deltas.end().bytes() - cut.bytes() < deltaBytesMax / 4) {
      return head;
    }
    keepBuilding(head);
    Checkpoint base = requireNonNull(build).await();
    build = null;
    return advance(head.with(Head.DELTAS, new Track(base, cut, deltas.end())).withCut(null));
  }

  /** Starts to build the base that a finished step has cut, unless that is under way. */
  void keepBuilding(Head head) {
    Mark cut = head.cut();
    if (cut != null && build == null) {
      Track deltas = head.track(Head.DELTAS);
      Iterator<Bytes> entries = new JournalReader(deltasAfter, deltas.start(), cut);
      build = new BaseBuild(files, deltas, cut, entries, background);
    }
  }

  /** Returns once no build will touch a file. */
  void abandon() {
    if (build != null) {
      build.abandon();
      build = null;
    }
  }
}
