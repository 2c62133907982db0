package org.vatchain.sync;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Daemons;
import org.vatchain.cdp.LocalFault;

/**
 * One attempt to restore a snapshot. Chunks are pushed to it, and its sink pulls artifacts, so the
 * sink has a thread of its own. The two take turns: one chunk is in memory at a time, and a fault
 * is reported for the chunk that held it.
 */
public final class Restore implements AutoCloseable {
  private final Manifest manifest;
  private final Progress progress;
  private final BlockingQueue<byte[]> handedOver = new ArrayBlockingQueue<>(1);

  /** Released when the sink has used up a chunk and wants another, and when it ends. */
  private final Semaphore callersTurn = new Semaphore(0);

  private final Thread reader;
  private volatile @Nullable Throwable failure;
  private long bytesLeft;
  private int applied;

  public Restore(Manifest manifest, ArtifactReader.Sink sink) {
    this.manifest = manifest;
    bytesLeft = manifest.stateBytes();
    progress = new Progress(manifest.height(), bytesLeft);
    reader = Daemons.start("snapshot-restore", () -> read(sink));
  }

  public Manifest manifest() {
    return manifest;
  }

  /** The index of the chunk that is due. */
  public int nextChunk() {
    return applied;
  }

  /** Whether the sink has read and accepted everything. */
  public boolean isComplete() {
    return bytesLeft == 0 && failure == null;
  }

  /**
   * Applies the chunk that is due, which the caller has matched against the manifest.
   *
   * @throws BadInput if the snapshot is refused, after which this can only be closed
   */
  public void apply(byte[] chunk) {
    checkState(bytesLeft > 0, "every chunk has been applied");
    throwIfFailed();
    byte[] content =
        Compression.expand(chunk, (int) Math.min(bytesLeft, Compression.CONTENT_BYTES));
    handedOver.add(content);
    callersTurn.acquireUninterruptibly();
    throwIfFailed();
    applied++;
    bytesLeft -= content.length;
    progress.advance(content.length);
  }

  /** Returns once the sink has stopped. */
  @Override
  public void close() {
    reader.interrupt();
    Uninterruptibles.joinUninterruptibly(reader);
  }

  private void read(ArtifactReader.Sink sink) {
    try {
      ArtifactReader artifacts = new ArtifactReader(manifest.artifacts(), new HandedOver());
      sink.readFrom(artifacts);
      artifacts.expectEnd();
    } catch (IOException | RuntimeException | Error e) {
      failure = e;
    } finally {
      callersTurn.release();
    }
  }

  private void throwIfFailed() {
    Throwable cause = failure;
    if (cause != null) {
      Throwables.throwIfUnchecked(cause);
      throw new LocalFault("cannot restore the snapshot of height " + manifest.height(), cause);
    }
  }

  /** It has no end of its own: no artifact reaches past the last chunk. */
  private final class HandedOver extends InputStream {
    private @Nullable ByteBuffer current;

    @Override
    public int read() throws IOException {
      return Byte.toUnsignedInt(unread().get());
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      if (length == 0) {
        return 0;
      }
      ByteBuffer unread = unread();
      int count = Math.min(length, unread.remaining());
      unread.get(buffer, offset, count);
      return count;
    }

    private ByteBuffer unread() throws InterruptedIOException {
      if (current != null) {
        if (current.hasRemaining()) {
          return current;
        }
        callersTurn.release();
      }
      try {
        current = ByteBuffer.wrap(handedOver.take());
        return current;
      } catch (InterruptedException e) {
        throw new InterruptedIOException("the restore was abandoned");
      }
    }
  }
}
