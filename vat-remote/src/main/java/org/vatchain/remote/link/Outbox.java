package org.vatchain.remote.link;

import io.grpc.stub.StreamObserver;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Daemons;

/**
 * The sending end of a connection. A frame costs more than a small delivery, so items wait for
 * company as long as they can afford to. It never blocks, and once the connection has ended it
 * drops what it is given. Thread-safe.
 */
final class Outbox {
  private static final long LINGER_MILLIS = 10;

  /** Half of a default window, so that one half runs while the other is answered. */
  private static final int FRAME_ITEMS = 32;

  private static final int FRAME_BYTES = 1 << 20;

  private static final ScheduledExecutorService TIMER =
      Executors.newSingleThreadScheduledExecutor(Daemons.named("worker-outbox"));

  private @Nullable StreamObserver<WorkerService.Frame> stream;
  private List<WorkerService.Item> items = new ArrayList<>();

  /** How many of the items someone will wait for. The rest are bookkeeping. */
  private int awaited;

  private long bytes;
  private long frames;

  /** With no stream, it has ended already. */
  Outbox(@Nullable StreamObserver<WorkerService.Frame> stream) {
    this.stream = stream;
  }

  /** Sends an item that someone is waiting for, at once. */
  synchronized void send(WorkerService.Item item) {
    if (stream != null) {
      items.add(item);
      sendFrame();
    }
  }

  /** Sends an item that someone will wait for, within the linger. */
  synchronized void post(WorkerService.Item item) {
    if (stream != null) {
      items.add(item);
      awaited++;
      bytes += item.weight();
      if (awaited == FRAME_ITEMS || bytes >= FRAME_BYTES) {
        sendFrame();
      } else if (awaited == 1) {
        sendAfter(LINGER_MILLIS);
      }
    }
  }

  /** Sends bookkeeping with the next frame, or alone if none comes for a long while. */
  synchronized void enclose(WorkerService.Item item) {
    if (stream != null) {
      items.add(item);
      if (items.size() == 1) {
        sendAfter(10 * LINGER_MILLIS);
      }
    }
  }

  /** Cuts the linger short, because someone has begun to wait. */
  synchronized void flush() {
    if (awaited > 0) {
      sendFrame();
    }
  }

  /** Gives the stream to {@code ending}, unless it has ended before. */
  synchronized void end(Consumer<StreamObserver<WorkerService.Frame>> ending) {
    StreamObserver<WorkerService.Frame> last = stream;
    stream = null;
    if (last != null) {
      ending.accept(last);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed send ends the stream, which is heard.
  private void sendAfter(long millis) {
    long frame = frames;
    TIMER.schedule(() -> sendIfUnsent(frame), millis, TimeUnit.MILLISECONDS);
  }

  private synchronized void sendIfUnsent(long frame) {
    if (frame == frames) {
      sendFrame();
    }
  }

  private void sendFrame() {
    WorkerService.Frame frame = new WorkerService.Frame(items);
    items = new ArrayList<>();
    awaited = 0;
    bytes = 0;
    frames++;
    if (stream != null) {
      stream.onNext(frame);
    }
  }
}
