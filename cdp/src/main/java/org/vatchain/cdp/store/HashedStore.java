package org.vatchain.cdp.store;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.StepMemory;
import org.vatchain.cdp.disk.Database;
import org.vatchain.cdp.disk.DirectoryLock;
import org.vatchain.cdp.disk.Disk;

/**
 * All the state of one CDP, in one directory.
 *
 * <p>Writes belong to the open step. Finished steps stay in memory until they are committed, and
 * only steps that the caller names are committed, so the disk never holds a part of a step, and
 * work done ahead costs no write. One thread runs steps while another commits earlier ones.
 */
public final class HashedStore implements KeyValues, AutoCloseable {
  /** No journal entry is larger, which bounds what a restore must hold in memory. */
  public static final int ENTRY_BYTES_MAX = 64 << 20;

  /** What a change takes beyond its bytes, in the delta, the overlay and the undo. */
  static final int CHANGE_OVERHEAD_BYTES = 160;

  private static final int STEP_OVERHEAD_BYTES = 1024;

  /** A reader holds no more of the uncommitted entries than this, and one entry. */
  private static final int READ_BYTES_MAX = 1 << 20;

  private record Uncommitted(
      SavedStep saved, Head head, List<Change> delta, List<Journal.Entry> entries) {
    /** The runtime also holds the output, decoded. */
    long bytes() {
      long bytes = (long) STEP_OVERHEAD_BYTES + saved.size() + saved.output().size();
      for (Change change : delta) {
        bytes += CHANGE_OVERHEAD_BYTES + change.size();
      }
      for (Journal.Entry entry : entries) {
        bytes += entry.bytes().size();
      }
      return bytes;
    }
  }

  private final Path directory;
  private final DirectoryLock lock;
  private final Database database;

  private final KeyValueTable table;
  private final PendingWrites overlay;
  private final Journal journal;
  private final StepLog stepLog;
  private final CheckpointFiles files;
  private final Rebasing rebasing;

  private final List<Uncommitted> uncommitted = new ArrayList<>();
  private final AtomicLong uncommittedBytes = new AtomicLong();
  private Head committed;
  private long retired;
  private Head floor = Head.EMPTY;
  private OpenStep open;

  private HashedStore(
      Disk disk, Path directory, DirectoryLock lock, Database database, Executor background) {
    this.directory = directory;
    this.lock = lock;
    this.database = database;

    table = new KeyValueTable(database);
    overlay = new PendingWrites(table);
    journal = new Journal(database);
    stepLog = new StepLog(database);
    files = new CheckpointFiles(disk, directory);
    rebasing = new Rebasing(files, skipped -> entriesAfter(Head.DELTAS, skipped), background);
    committed = stepLog.latest();
    retired = stepLog.retired();
    open = new OpenStep(committed);
    files.deleteUnreached(committed);
  }

  /** Opens or creates the store, which no other runtime may have open. */
  public static HashedStore open(Disk disk, Path directory, Executor background) {
    return open(disk, directory, background, StoreFiles::open);
  }

  /** The same, but a migration gives every row its checksum, in time that grows with the store. */
  public static HashedStore openSummingOldRows(Disk disk, Path directory, Executor background) {
    return open(disk, directory, background, StoreFiles::openSummingOldRows);
  }

  private static HashedStore open(
      Disk disk, Path directory, Executor background, BiFunction<Disk, Path, Database> opener) {
    DirectoryLock lock = DirectoryLock.acquire(directory);
    Database database = null;
    try {
      database = opener.apply(disk, directory);
      return new HashedStore(disk, directory, lock, database, background);
    } catch (RuntimeException e) {
      if (database != null) {
        database.close();
      }
      lock.close();
      throw e;
    }
  }

  /** A place for a local file, which the store ignores and which is deleted along with it. */
  public Path localFile(String name) {
    return directory.resolve(name);
  }

  @Override
  public synchronized @Nullable Bytes get(Bytes key) {
    return overlay.get(key);
  }

  @Override
  public void set(Bytes key, @Nullable Bytes value) {
    // The new value and the former one are each encoded once more when the step ends.
    StepMemory.keep(2 * write(new Change(key, value)) + CHANGE_OVERHEAD_BYTES);
  }

  @Override
  public synchronized @Nullable Bytes keyAfter(Bytes key) {
    return overlay.keyAfter(key);
  }

  /** One of the CDP's own tracks, which count from 1, as the open step has left it so far. */
  public synchronized Track track(int track) {
    return open.head.track(track);
  }

  public synchronized void append(int track, Bytes entry) {
    open.append(track, entry);
  }

  /** Drops a track's checkpoint and entries, and keeps only their running hash. */
  public synchronized void forget(int track) {
    open.restart(track, null);
  }

  /** Makes {@code content} the checkpoint that stands for all of a track's entries so far. */
  public void writeCheckpoint(int track, Content content) {
    try {
      Checkpoint checkpoint = files.write(track, track(track).end(), content);
      synchronized (this) {
        open.restart(track, checkpoint);
      }
    } catch (IOException e) {
      throw new LocalFault("cannot write a checkpoint in " + directory, e);
    }
  }

  public InputStream readCheckpoint(int track) throws IOException {
    return files.read(track, track(track));
  }

  /** The entries since a track's checkpoint, as of the last finished step. */
  public synchronized Iterator<Bytes> entries(int track) {
    Track finished = head().track(track);
    return new JournalReader(
        skipped -> entriesAfter(track, skipped), finished.start(), finished.end());
  }

  /** Takes back all that the open step has done so far. */
  public synchronized void undoOpenStep() {
    open.undo.values().forEach(overlay::apply);
    open = new OpenStep(head());
  }

  /** Ends the open step, and opens the next. */
  public SavedStep finishStep(Bytes input, Bytes output) {
    List<Change> delta = appendDelta();
    // This may wait for a build, which reads the journal, so the lock must not be held.
    Head head = rebasing.advance(open.head);
    SavedStep saved = seal(input, output, delta, head);
    rebasing.keepBuilding(head);
    return saved;
  }

  /** The state after the last finished step. */
  public synchronized Head head() {
    return uncommitted.isEmpty() ? committed : uncommitted.get(uncommitted.size() - 1).head;
  }

  public synchronized long committedStep() {
    return committed.step();
  }

  /** About how much memory the finished steps hold. It never waits. */
  public long uncommittedBytes() {
    return uncommittedBytes.get();
  }

  /** How much of that a commit of {@code step} would free. */
  public synchronized long uncommittedBytesUpTo(long step) {
    return uncommitted.stream()
        .limit(Math.max(0, step - committed.step()))
        .mapToLong(Uncommitted::bytes)
        .sum();
  }

  public synchronized long retiredStep() {
    return retired;
  }

  /** A finished step that is not retired. */
  public synchronized SavedStep saved(long step) {
    checkState(step > retired && step <= head().step(), "%s has no step %s", directory, step);
    return step > committed.step()
        ? uncommitted.get((int) (step - committed.step() - 1)).saved
        : requireNonNull(stepLog.find(step));
  }

  /** The state after a finished step, back to the last retired one. */
  public synchronized Head headAt(long step) {
    checkState(
        step >= retired,
        "%s has retired step %s, and cannot go back to step %s",
        directory,
        retired,
        step);
    if (step > head().step()) {
      throw new LocalFault(directory + " has lost step " + step + ": its last is " + head().step());
    }
    return step > committed.step()
        ? uncommitted.get((int) (step - committed.step() - 1)).head
        : requireNonNull(stepLog.headAt(step));
  }

  /** Durably writes the finished steps up to {@code step}, and frees what retiring allows. */
  public synchronized void commit(long step, long upToRetired) {
    if (step <= committed.step()) {
      return;
    }
    List<Uncommitted> steps = uncommitted.subList(0, (int) (step - committed.step()));
    Head target = headAt(step);
    Head formerFloor = floor;
    List<Change> later = rewindOverlayTo(step);
    database.transact(
        () -> {
          overlay.differences().forEach(table::write);
          journal.append(steps.stream().flatMap(each -> each.entries.stream()).toList());
          stepLog.append(Lists.transform(steps, Uncommitted::saved));
          if (upToRetired > retired) {
            retire(upToRetired);
          }
        });
    uncommittedBytes.addAndGet(-uncommittedBytesUpTo(step));
    committed = target;
    steps.clear();
    overlay.clear();
    later.forEach(overlay::apply);
    // Only now is no durable head left that names these files.
    if (!starts(floor).equals(starts(formerFloor))) {
      files.deleteSuperseded(floor);
    }
  }

  /** Durably goes back, or forward, to the state after a finished step. No step may be running. */
  public void revert(long step) {
    Head target = headAt(step);
    rebasing.abandon();
    synchronized (this) {
      commit(step, retired);
      uncommitted.clear();
      uncommittedBytes.set(0);
      overlay.clear();
      if (step < committed.step()) {
        database.transact(() -> undoCommittedSteps(target));
        committed = target;
      }
      open = new OpenStep(target);
      files.deleteUnreached(target);
    }
  }

  @Override
  public void close() {
    rebasing.abandon();
    synchronized (this) {
      uncommittedBytes.set(0);
      try (lock) {
        database.close();
      }
    }
  }

  @Override
  public String toString() {
    return directory.toString();
  }

  /** Returns how many bytes the open step has gained. */
  private synchronized long write(Change change) {
    long bytes = change.size();
    if (!open.undo.containsKey(change.key())) {
      Change former = new Change(change.key(), overlay.get(change.key()));
      open.undo.put(change.key(), former);
      bytes += former.size();
    }
    overlay.apply(change);
    return bytes;
  }

  /** Journals the open step's net changes, and leaves only their keys in its undo. */
  private synchronized List<Change> appendDelta() {
    List<Change> delta = new ArrayList<>(open.undo.size());
    for (Iterator<Change> each = open.undo.values().iterator(); each.hasNext(); ) {
      Change before = each.next();
      Bytes after = overlay.get(before.key());
      if (Objects.equals(before.value(), after)) {
        each.remove();
      } else {
        delta.add(new Change(before.key(), after));
      }
    }
    for (Bytes part : Change.encodeInParts(Change.sorted(delta))) {
      open.append(Head.DELTAS, part);
    }
    return delta;
  }

  private synchronized SavedStep seal(Bytes input, Bytes output, List<Change> delta, Head head) {
    Bytes undo = Change.encodeAll(Change.sorted(open.undo.values()));
    SavedStep saved = new SavedStep(head.step(), input, output, Head.CODEC.encode(head), undo);
    Uncommitted step = new Uncommitted(saved, head, delta, open.entries);
    uncommitted.add(step);
    uncommittedBytes.addAndGet(step.bytes());
    open = new OpenStep(head);
    return saved;
  }

  private synchronized List<Bytes> entriesAfter(int track, long skipped) {
    if (skipped < committed.track(track).end().entries()) {
      return journal.readAfter(track, skipped);
    }
    List<Bytes> entries =
        uncommitted.stream()
            .flatMap(step -> step.entries.stream())
            .filter(entry -> entry.track() == track && entry.number() > skipped)
            .map(Journal.Entry::bytes)
            .toList();
    return List.copyOf(
        Iterables.getFirst(Batches.of(entries, Bytes::size, READ_BYTES_MAX), entries));
  }

  /** Takes later steps' writes out of the overlay, and returns the changes that put them back. */
  private List<Change> rewindOverlayTo(long step) {
    List<Uncommitted> laterSteps =
        uncommitted.subList((int) (step - committed.step()), uncommitted.size());
    List<Change> redo = new ArrayList<>();
    laterSteps.forEach(later -> redo.addAll(later.delta));
    open.undo.keySet().forEach(key -> redo.add(new Change(key, overlay.get(key))));
    open.undo.values().forEach(overlay::apply);
    for (Uncommitted later : Lists.reverse(laterSteps)) {
      later.saved.formerValues().forEach(overlay::apply);
    }
    return redo;
  }

  private void retire(long upToStep) {
    retired = upToStep;
    floor = stepLog.retire(upToStep);
    for (int track = 0; track < floor.tracks().size(); track++) {
      journal.prune(track, floor.track(track).start().entries());
    }
  }

  private void undoCommittedSteps(Head target) {
    for (long step = committed.step(); step > target.step(); step--) {
      saved(step).formerValues().forEach(table::write);
    }
    for (int track = 0; track < committed.tracks().size(); track++) {
      journal.truncate(track, target.track(track).end().entries());
    }
    stepLog.truncate(target.step());
  }

  private static List<Mark> starts(Head head) {
    return Lists.transform(head.tracks(), Track::start);
  }
}
