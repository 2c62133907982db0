package org.vatchain.cdp.store;

import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;

/**
 * One part of a CDP's state: a checkpoint that stands for everything before {@code start}, and the
 * journal's entries from there to {@code end}. A base and its deltas are a track; so are a heap
 * snapshot and its transcript.
 */
public record Track(@Nullable Checkpoint checkpoint, Mark start, Mark end) {
  static final Track EMPTY = new Track(null, Mark.ORIGIN, Mark.ORIGIN);

  public long checkpointBytes() {
    return checkpoint == null ? 0 : checkpoint.size();
  }

  public long journalBytes() {
    return end.bytes() - start.bytes();
  }

  Track append(Bytes entry) {
    return new Track(checkpoint, start, end.after(entry));
  }
}
