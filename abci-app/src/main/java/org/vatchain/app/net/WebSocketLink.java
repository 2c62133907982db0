package org.vatchain.app.net;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Session;
import org.jspecify.annotations.Nullable;

/** One client's WebSocket. Its messages are answered one at a time, off the transport's threads. */
public final class WebSocketLink implements Session.Listener {
  /** The server's side of the conversation. */
  public interface Peer {
    void receive(String message);

    void closed();
  }

  private static final long UNSENT_CHARS_MAX = 16 << 20;

  private final Executor threads;
  private final Peer peer;
  private final AtomicLong unsentChars = new AtomicLong();
  private volatile @Nullable Session session;

  /** {@code opener} is given the means to send, which never waits. */
  WebSocketLink(Executor threads, Function<Consumer<String>, Peer> opener) {
    this.threads = threads;
    this.peer = opener.apply(this::send);
  }

  @Override
  public void onWebSocketOpen(Session opened) {
    session = opened;
    opened.demand();
  }

  @Override
  public void onWebSocketText(String message) {
    threads.execute(
        () -> {
          peer.receive(message);
          requireNonNull(session).demand();
        });
  }

  @Override
  public void onWebSocketError(Throwable cause) {
    // It is closed next, and a page that goes away is no news.
  }

  @Override
  public void onWebSocketClose(int status, String reason, Callback done) {
    peer.closed();
    done.succeed();
  }

  /** Hangs up on a client that falls behind, rather than let it miss a message unawares. */
  private void send(String message) {
    Session open = requireNonNull(session);
    if (unsentChars.getAndAdd(message.length()) > UNSENT_CHARS_MAX) {
      open.disconnect();
    } else {
      open.sendText(
          message,
          Callback.from(
              () -> unsentChars.addAndGet(-message.length()), failure -> open.disconnect()));
    }
  }
}
