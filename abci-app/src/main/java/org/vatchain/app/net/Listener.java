package org.vatchain.app.net;

/** A server that is listening on a port. */
public interface Listener extends AutoCloseable {
  int port();

  @Override
  void close();
}
