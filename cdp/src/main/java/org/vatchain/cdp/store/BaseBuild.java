package org.vatchain.cdp.store;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.io.Closer;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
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

  /** A build with more deltas than this may hold a run and several copies of a large entry. */
  private static final long SMALL_DELTA_BYTES_MAX = 4 << 20;

  private static final long HEAP_BYTES_PER_LARGE_BUILD = 1 << 30;
  private static final Semaphore LARGE_BUILDS =
      new Semaphore(
          Ints.saturatedCast(1 + Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_LARGE_BUILD));

  private static final Duration ABANDON_POLL = Duration.ofMillis(20);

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
    task = Task.offer(executor, this::buildInTurn);
  }

  Checkpoint await() {
    return task.join();
  }

  /** Returns once the build will touch no more files. */
  void abandon() {
    abandoned = true;
    task.abandon();
  }

  private Checkpoint buildInTurn() {
    if (cut.bytes() - deltas.start().bytes() <= SMALL_DELTA_BYTES_MAX) {
      return build();
    }
    while (!Uninterruptibles.tryAcquireUninterruptibly(LARGE_BUILDS, ABANDON_POLL)) {
      stopIfAbandoned();
    }
    try {
      return build();
    } finally {
      LARGE_BUILDS.release();
    }
  }

  private Checkpoint build() {
    try (Closer closer = Closer.create()) {
      Deque<InputStream> newestFirst = new ArrayDeque<>();
      newestFirst.push(closer.register(files.read(Head.DELTAS, deltas)));
      while (entries.hasNext()) {
        newestFirst.push(sortNextRun(closer));
      }
      return files.write(
          Head.DELTAS, cut, out -> SortedRun.merge(newestFirst, out, this::stopIfAbandoned));
    } catch (IOException e) {
      throw new LocalFault("cannot build a new base", e);
    }
  }

  /** A full run goes to a file, and the short one at the end stays in memory. */
  private InputStream sortNextRun(Closer closer) throws IOException {
    Map<Bytes, Change> run = new HashMap<>();
    long runBytes = 0;
    while (runBytes < RUN_BYTES_MAX && entries.hasNext()) {
      stopIfAbandoned();
      for (Change change : Change.decodeAll(entries.next())) {
        run.put(change.key(), change);
        runBytes += change.size() + ENTRY_OVERHEAD_BYTES;
      }
    }
    Iterator<Change> sorted = Change.sorted(run.values()).iterator();
    if (runBytes < RUN_BYTES_MAX) {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      SortedRun.write(sorted, out);
      return new ByteArrayInputStream(out.toByteArray());
    }
    Path file = files.newScratchFile();
    closer.register(() -> Files.delete(file));
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      SortedRun.write(sorted, out);
    }
    return closer.register(new BufferedInputStream(Files.newInputStream(file)));
  }

  private void stopIfAbandoned() {
    checkState(!abandoned, "the build was abandoned");
  }
}
