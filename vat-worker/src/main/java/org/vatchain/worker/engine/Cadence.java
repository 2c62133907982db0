package org.vatchain.worker.engine;

/**
 * How often a worker version reaps and takes heap snapshots.
 *
 * @param releasesPerReap objects that the kernel has released
 * @param computronsPerSnapshot bounds what a reload must replay
 * @param computronsPerSnapshotAfterUndo the same after an undo that took a reload, since a caller
 *     can have that happen again and again
 * @param computronsPerHeapByte has a large heap written less often, so that snapshots stay a small
 *     share of the work
 */
public record Cadence(
    long deliveriesPerReap,
    long releasesPerReap,
    long computronsPerSnapshot,
    long computronsPerSnapshotAfterUndo,
    long computronsPerHeapByte) {

  /** A reload replays half a second of usual work, and under two of the slowest kind. */
  public static final Cadence FIRST = new Cadence(1000, 200, 100_000_000, Long.MAX_VALUE, 3);

  public static final Cadence SECOND = new Cadence(1000, 200, 100_000_000, 5_000_000, 3);
}
