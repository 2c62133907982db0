package org.vatchain.cdp;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.concurrent.ThreadFactory;

/** Threads that never keep the process alive. */
public final class Daemons {
  private Daemons() {}

  /** Makes {@code NAME-0}, {@code NAME-1} and so on. */
  public static ThreadFactory named(String name) {
    return new ThreadFactoryBuilder().setDaemon(true).setNameFormat(name + "-%d").build();
  }

  @CanIgnoreReturnValue
  public static Thread start(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
