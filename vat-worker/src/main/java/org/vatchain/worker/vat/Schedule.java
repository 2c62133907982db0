package org.vatchain.worker.vat;

import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.store.Track;
import org.vatchain.worker.engine.Heap;

/**
 * When a vat reaps and takes heap snapshots. It follows from the vat's own history alone.
 *
 * @param releases objects that the kernel has released since the last reap
 * @param computrons spent since the last snapshot, which is what a reload must replay
 */
record Schedule(long deliveries, long releases, long computrons) {
  static final Codec<Schedule> CODEC = Codec.of(Schedule.class);
  static final Schedule FRESH = new Schedule(0, 0, 0);

  private static final long DELIVERIES_PER_REAP = 1000;
  private static final long RELEASES_PER_REAP = 200;

  /** Half a second of usual replay, and under two of the slowest kind. */
  private static final long COMPUTRONS_PER_SNAPSHOT = 100_000_000;

  /** A large heap is written less often, so that snapshots stay a small share of the work. */
  private static final long COMPUTRONS_PER_HEAP_BYTE = 3;

  Schedule after(long released, long spent) {
    return new Schedule(deliveries + 1, releases + released, computrons + spent);
  }

  Schedule afterReap(long spent) {
    return new Schedule(0, 0, computrons + spent);
  }

  Schedule withNothingToReplay() {
    return new Schedule(deliveries, releases, 0);
  }

  boolean isReapDue() {
    return deliveries >= DELIVERIES_PER_REAP || releases >= RELEASES_PER_REAP;
  }

  boolean isSnapshotDue(Track heap) {
    return heap.journalBytes() >= Heap.TRANSCRIPT_BYTES_MAX
        || computrons
            >= Math.max(COMPUTRONS_PER_SNAPSHOT, heap.checkpointBytes() * COMPUTRONS_PER_HEAP_BYTE);
  }
}
