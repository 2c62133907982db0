package org.vatchain.app.net;

import java.nio.channels.SelectableChannel;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.CyclicTimeout;
import org.eclipse.jetty.io.SelectorManager;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.eclipse.jetty.util.IO;
import org.eclipse.jetty.util.thread.Scheduler;

/**
 * Hangs up on connections past a number, and on clients that take too long. An idle timeout would
 * not do, since a client could put it off for ever, one byte at a time.
 */
final class RestConnections implements SelectorManager.AcceptListener, Connection.Listener {
  private final Set<SelectableChannel> accepted = ConcurrentHashMap.newKeySet();
  private final Map<Connection, CyclicTimeout> deadlines = new ConcurrentHashMap<>();
  private final Scheduler scheduler;
  private final Duration patience;

  RestConnections(Scheduler scheduler, Duration patience) {
    this.scheduler = scheduler;
    this.patience = patience;
  }

  /** Gives the client its time for the next request's head, or for this one's body. */
  void awaitRequest(Connection connection) {
    allow(connection, patience);
  }

  /** The node's own work does not count against the client. */
  void awaitNode(Connection connection) {
    Optional.ofNullable(deadlines.get(connection)).ifPresent(CyclicTimeout::cancel);
  }

  /** An answer may be larger than any request. */
  void awaitReading(Connection connection) {
    allow(connection, patience.multipliedBy(2));
  }

  /** Only the one thread that accepts calls this. */
  @Override
  public void onAccepting(SelectableChannel channel) {
    if (accepted.size() < ConnectionLimit.CONNECTIONS_MAX) {
      accepted.add(channel);
    } else {
      IO.close(channel);
    }
  }

  @Override
  public void onAcceptFailed(SelectableChannel channel, Throwable cause) {
    accepted.remove(channel);
  }

  @Override
  public void onClosed(SelectableChannel channel) {
    accepted.remove(channel);
  }

  @Override
  public void onOpened(Connection connection) {
    if (!(connection instanceof ConnectionMetaData)) {
      // A WebSocket may be silent for as long as it likes.
      return;
    }
    deadlines.put(
        connection,
        new CyclicTimeout(scheduler) {
          @Override
          public void onTimeoutExpired() {
            connection.getEndPoint().close();
          }
        });
    awaitRequest(connection);
  }

  @Override
  public void onClosed(Connection connection) {
    Optional.ofNullable(deadlines.remove(connection)).ifPresent(CyclicTimeout::destroy);
  }

  private void allow(Connection connection, Duration time) {
    Optional.ofNullable(deadlines.get(connection))
        .ifPresent(deadline -> deadline.schedule(time.toMillis(), TimeUnit.MILLISECONDS));
  }
}
