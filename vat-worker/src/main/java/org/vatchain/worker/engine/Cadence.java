package org.vatchain.worker.engine;

/**
 * How often a worker version reaps and takes heap snapshots.
 *
 * @param releasesPerReap objects that the kernel has released
 * @param computronsPerSnapshot bounds what a reload must replay
 * @param computronsPerHeapByte has a large heap written less often, so that snapshots stay a small
 *     share of the work
 */
public record Cadence(
    long deliveriesPerReap,
    long releasesPerReap,
    long computronsPerSnapshot,
    long computronsPerHeapByte) {

  /** A reload replays half a second of usual work, and under two of the slowest kind. */
  public static final Cadence FIRST = new Cadence(1000, 200, 100_000_000, 3);
}
