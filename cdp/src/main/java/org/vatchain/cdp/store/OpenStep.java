package org.vatchain.cdp.store;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;

/** The writes of the step that is running. */
final class OpenStep {
  /** For each key written, its value before the step. It is sorted before it is encoded. */
  final Map<Bytes, Change> undo = new HashMap<>();

  final List<Journal.Entry> entries = new ArrayList<>(3);
  Head head;

  OpenStep(Head before) {
    head = before.next();
  }

  void append(int track, Bytes entry) {
    checkArgument(
        entry.size() <= HashedStore.ENTRY_BYTES_MAX, "an entry has %s bytes", entry.size());
    Track extended = head.track(track).append(entry);
    head = head.with(track, extended);
    entries.add(new Journal.Entry(track, extended.end().entries(), entry));
  }

  /** Lets a checkpoint, or nothing, stand for all of a track's entries so far. */
  void restart(int track, @Nullable Checkpoint checkpoint) {
    Mark end = head.track(track).end();
    head = head.with(track, new Track(checkpoint, end, end));
    entries.removeIf(entry -> entry.track() == track);
  }
}
