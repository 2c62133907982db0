package org.vatchain.app.trace;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.UncheckedExecutionException;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.vatchain.cdp.Daemons;
import org.vatchain.cdp.LocalFault;
import org.vatchain.kernel.api.BlockTrace;

/**
 * Writes one line for each step, on a thread of its own.
 *
 * <p>Each step is there exactly once, even after a kill or a rollback. A block's lines are written
 * before the kernel commits it, since from then on it leaves no trace, and a block that runs again
 * replaces the lines from its height on.
 */
public final class DeliveryLog implements AutoCloseable {
  private static final long FILE_BYTES_MAX = 64 << 20;

  private final Path path;
  private final LogFiles files;
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(Daemons.named("delivery-log"));
  private CompletableFuture<Void> written = CompletableFuture.completedFuture(null);

  /** What an earlier run left could be of any height. */
  private long lastHeight = Long.MAX_VALUE;

  /** Touches no file until the first block. */
  public DeliveryLog(Path path) {
    this(path, FILE_BYTES_MAX);
  }

  DeliveryLog(Path path, long fileBytesMax) {
    this.path = path;
    this.files = new LogFiles(path, fileBytesMax);
  }

  /** Saves the lines that the blocks after a rollback will replace, which are its evidence. */
  public static void saveAfter(long height, Path path, Path target) {
    try {
      new LogFiles(path, FILE_BYTES_MAX).copyFrom(height + 1, target);
    } catch (IOException e) {
      throw new LocalFault("cannot write " + target, e);
    }
  }

  /** Begins to write a block's steps, and does not wait. */
  public synchronized void add(BlockTrace block) {
    written = written.thenRunAsync(() -> write(block), writer);
  }

  /** Waits until the operating system has every line. A failure is a {@link LocalFault}. */
  public synchronized void awaitWritten() {
    try {
      Futures.getUnchecked(written);
    } catch (UncheckedExecutionException e) {
      Throwables.throwIfUnchecked(Throwables.getCausalChain(e).get(1));
      throw e;
    }
  }

  @Override
  public synchronized void close() {
    // A block that is not committed runs again, so its failure no longer matters.
    written.exceptionally(failure -> null).join();
    writer.shutdown();
    Uninterruptibles.awaitTerminationUninterruptibly(writer);
  }

  private void write(BlockTrace block) {
    try {
      if (block.height() <= lastHeight) {
        files.dropFrom(block.height());
      }
      lastHeight = block.height();
      files.append(
          block.steps().stream().map(step -> StepJson.of(block.height(), step)).iterator());
    } catch (IOException e) {
      throw new LocalFault("cannot write " + path, e);
    }
  }
}
