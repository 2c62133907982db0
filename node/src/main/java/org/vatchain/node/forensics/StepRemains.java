package org.vatchain.node.forensics;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.store.Change;
import org.vatchain.cdp.store.Checkpoint;
import org.vatchain.cdp.store.Head;
import org.vatchain.cdp.store.SavedStep;
import org.vatchain.cdp.store.StoreReader;
import org.vatchain.cdp.store.Track;
import org.vatchain.cdp.text.Text;
import org.vatchain.worker.engine.Heap;
import org.vatchain.worker.vat.VatRecords;

/**
 * What one node still holds of a step. Each part is null if it is gone.
 *
 * <p>A node that has run on has retired the step, but its journals last until a checkpoint replaces
 * them. They do not say where one step's entries end. The other node's heads do, for as long as the
 * two agree, so a node that stopped is the key to the journals of one that did not.
 *
 * @param acts a digest of its sends and resolutions
 * @param heap the heap snapshot that it ended with, if it took one
 */
record StepRemains(
    @Nullable Object input,
    @Nullable Object output,
    @Nullable String acts,
    @Nullable List<Change> writes,
    @Nullable List<Change> formerValues,
    @Nullable List<Bytes> transcript,
    @Nullable Checkpoint heap) {
  private static final String UNDONE = "none: the step was undone";

  /** Both stores had the same head before {@code step}. */
  static StepRemains read(Dialect dialect, StoreReader store, StoreReader other, long step) {
    SavedStep saved = store.saved(step);
    VatRecords.Past past = VatRecords.past(store, step);
    Object input = past == null ? null : past.input();
    StoreReader guide = saved == null ? other : store;
    Head before = guide.headAt(step - 1);
    Head after = guide.headAt(step);
    if (before == null || after == null) {
      return new StepRemains(input, null, actsOf(past), null, null, null, null);
    }
    List<Change> writes = store.changesBetween(before, after);
    List<Bytes> transcript = store.entriesBetween(Heap.TRACK, before, after);
    if (saved != null) {
      return new StepRemains(
          dialect.inputs().decode(saved.input()),
          dialect.outputs().decode(saved.output()),
          actsOf(past),
          writes,
          saved.formerValues(),
          transcript,
          snapshotTaken(after, before, after));
    }
    // Where either node wrote no entry, the next one in this journal may belong to any later step.
    boolean aligned = !UNDONE.equals(actsOf(past)) && writes != null && !writes.isEmpty();
    return new StepRemains(
        input,
        null,
        actsOf(past),
        aligned ? writes : null,
        null,
        aligned || writes == null ? transcript : null,
        snapshotTaken(store.latest(), before, after));
  }

  /** Whether enough is left that two which agree were the same step. */
  boolean isWhole() {
    return writes != null && transcript != null;
  }

  private static @Nullable String actsOf(VatRecords.@Nullable Past past) {
    if (past == null) {
      return null;
    }
    Hash acts = past.acts();
    return acts == null ? UNDONE : Text.hex(acts);
  }

  /** The snapshot of {@code head}, if it was taken in the step between the other two. */
  private static @Nullable Checkpoint snapshotTaken(Head head, Head before, Head after) {
    Track heap = head.track(Heap.TRACK);
    long position = heap.start().entries();
    return position > before.track(Heap.TRACK).end().entries()
            && position == after.track(Heap.TRACK).end().entries()
        ? heap.checkpoint()
        : null;
  }
}
