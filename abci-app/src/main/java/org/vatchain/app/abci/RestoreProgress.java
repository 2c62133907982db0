package org.vatchain.app.abci;

/**
 * How far this node has come with a snapshot that CometBFT is feeding it.
 *
 * @param advancedNanos when it last moved, by {@link System#nanoTime}
 */
public record RestoreProgress(long height, int chunksApplied, int chunks, long advancedNanos) {
  static RestoreProgress begin(long height, int chunks) {
    return new RestoreProgress(height, 0, chunks, System.nanoTime());
  }

  RestoreProgress advance() {
    return new RestoreProgress(height, chunksApplied + 1, chunks, System.nanoTime());
  }
}
