package org.vatchain.app.net;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.concurrent.ThreadFactory;

/** A server that is listening on a port. */
public interface Listener extends AutoCloseable {
  int port();

  @Override
  void close();

  /** Makes threads that never keep the process alive. */
  static ThreadFactory daemons(String name) {
    return new ThreadFactoryBuilder().setDaemon(true).setNameFormat(name + "-%d").build();
  }
}
