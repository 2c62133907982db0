package org.vatchain.worker.vat;

import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.store.Track;
import org.vatchain.worker.engine.Cadence;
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

  Schedule after(long released, long spent) {
    return new Schedule(deliveries + 1, releases + released, computrons + spent);
  }

  Schedule afterReap(long spent) {
    return new Schedule(0, 0, computrons + spent);
  }

  Schedule withNothingToReplay() {
    return new Schedule(deliveries, releases, 0);
  }

  boolean isReapDue(Cadence cadence) {
    return deliveries >= cadence.deliveriesPerReap() || releases >= cadence.releasesPerReap();
  }

  boolean isSnapshotDue(Cadence cadence, Track heap) {
    return heap.journalBytes() >= Heap.TRANSCRIPT_BYTES_MAX
        || hasSpent(cadence.computronsPerSnapshot(), cadence, heap);
  }

  boolean isSnapshotDueAfterUndo(Cadence cadence, Track heap) {
    return hasSpent(cadence.computronsPerSnapshotAfterUndo(), cadence, heap);
  }

  private boolean hasSpent(long least, Cadence cadence, Track heap) {
    return computrons >= Math.max(least, heap.checkpointBytes() * cadence.computronsPerHeapByte());
  }
}
