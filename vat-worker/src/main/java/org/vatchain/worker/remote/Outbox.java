package org.vatchain.worker.remote;

import io.grpc.stub.StreamObserver;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The sending end of a connection. A frame costs far more than an item, so items linger a moment
 * for company, unless someone is known to be waiting. It never blocks, and once the connection has
 * ended it drops what it is given. Thread-safe.
 */
final class Outbox {
  private static final long LINGER_MICROS = 1000;
  private static final int FRAME_BYTES = 1 << 20;

  private static final ScheduledExecutorService TIMER =
      Executors.newSingleThreadScheduledExecutor(Wire.daemons("worker-outbox"));

  private @Nullable StreamObserver<Wire.Frame> stream;
  private List<Wire.Item> items = new ArrayList<>();
  private long bytes;
  private boolean timed;

  /** With no stream, it has ended already. */
  Outbox(@Nullable StreamObserver<Wire.Frame> stream) {
    this.stream = stream;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed send ends the stream, which is heard.
  synchronized void post(Wire.Item item) {
    if (stream == null) {
      return;
    }
    items.add(item);
    bytes += item.weight();
    if (bytes >= FRAME_BYTES) {
      flush();
    } else if (!timed) {
      timed = true;
      TIMER.schedule(this::stopLingering, LINGER_MICROS, TimeUnit.MICROSECONDS);
    }
  }

  synchronized void send(Wire.Item item) {
    if (stream != null) {
      items.add(item);
      flush();
    }
  }

  synchronized void flush() {
    if (stream != null && !items.isEmpty()) {
      Wire.Frame frame = new Wire.Frame(items);
      items = new ArrayList<>();
      bytes = 0;
      stream.onNext(frame);
    }
  }

  /** Gives the stream to {@code ending}, unless it has ended before. */
  synchronized void end(Consumer<StreamObserver<Wire.Frame>> ending) {
    StreamObserver<Wire.Frame> last = stream;
    stream = null;
    if (last != null) {
      ending.accept(last);
    }
  }

  private synchronized void stopLingering() {
    timed = false;
    flush();
  }
}
