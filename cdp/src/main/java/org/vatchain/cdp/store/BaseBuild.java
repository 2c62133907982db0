package org.vatchain.cdp.store;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.io.Closer;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.Task;

/**
 * Folds deltas into the old base, off the CDP's thread and in bounded memory: the deltas are sorted
 * into runs, and the runs merged. It reads only immutable data, so steps go on meanwhile.
 */
final class BaseBuild {
  private static final int RUN_BYTES_MAX = 8 << 20;
  private static final int ENTRY_OVERHEAD_BYTES = 128;

  private record Aged(Change change, int age) {
    static final Comparator<Aged> BY_KEY_NEWEST_FIRST =
        Comparator.<Aged, Bytes>comparing(aged -> aged.change.key()).thenComparingInt(Aged::age);
  }

  private final CheckpointFiles files;
  private final Track deltas;
  private final Mark cut;
  private final Iterator<Bytes> entries;
  private final Task<Checkpoint> task;
  private volatile boolean abandoned;

  /** {@code entries} are the deltas from the old base up to {@code cut}. */
  BaseBuild(
      CheckpointFiles files, Track deltas, Mark cut, Iterator<Bytes> entries, Executor executor) {
    this.files = files;
    this.deltas = deltas;
    this.cut = cut;
    this.entries = entries;
    task = Task.offer(executor, this::build);
  }

  Checkpoint await() {
    return task.join();
  }

  /** Returns once the build will touch no more files. */
  void abandon() {
    abandoned = true;
    task.abandon();
  }

  private Checkpoint build() {
    try (Closer closer = Closer.create()) {
      Deque<Iterator<Change>> newestFirst = new ArrayDeque<>();
      newestFirst.push(SortedRun.read(closer.register(files.read(Head.DELTAS, deltas))));
      Map<Bytes, Change> run = new HashMap<>();
      long runBytes = 0;
      while (entries.hasNext()) {
        stopIfAbandoned();
        for (Change change : Change.decodeAll(entries.next())) {
          run.put(change.key(), change);
          runBytes += change.size() + ENTRY_OVERHEAD_BYTES;
        }
        if (runBytes >= RUN_BYTES_MAX) {
          newestFirst.push(spill(Change.sorted(run.values()).iterator(), closer));
          run.clear();
          runBytes = 0;
        }
      }
      newestFirst.push(Change.sorted(run.values()).iterator());
      return files.write(Head.DELTAS, cut, out -> SortedRun.write(merge(newestFirst), out));
    } catch (IOException | UncheckedIOException e) {
      throw new LocalFault("cannot build a new base", e);
    }
  }

  private Iterator<Change> spill(Iterator<Change> run, Closer closer) throws IOException {
    Path file = files.newScratchFile();
    closer.register(() -> Files.delete(file));
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      SortedRun.write(run, out);
    }
    return SortedRun.read(closer.register(new BufferedInputStream(Files.newInputStream(file))));
  }

  /** The newest change to each key, unless that deletes it. */
  private Iterator<Change> merge(Collection<Iterator<Change>> newestFirst) {
    List<Iterator<Aged>> runs = new ArrayList<>();
    for (Iterator<Change> run : newestFirst) {
      int age = runs.size();
      runs.add(Iterators.transform(run, change -> new Aged(change, age)));
    }
    Iterator<Aged> all = Iterators.mergeSorted(runs, Aged.BY_KEY_NEWEST_FIRST);
    return new AbstractIterator<>() {
      private @Nullable Bytes lastKey;

      @Override
      protected @Nullable Change computeNext() {
        stopIfAbandoned();
        while (all.hasNext()) {
          Change change = all.next().change;
          boolean newest = !change.key().equals(lastKey);
          lastKey = change.key();
          if (newest && change.value() != null) {
            return change;
          }
        }
        return endOfData();
      }
    };
  }

  private void stopIfAbandoned() {
    checkState(!abandoned, "the build was abandoned");
  }
}
