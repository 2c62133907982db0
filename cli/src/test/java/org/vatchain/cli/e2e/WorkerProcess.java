package org.vatchain.cli.e2e;

import com.google.common.collect.ObjectArrays;
import java.nio.file.Path;
import org.vatchain.app.config.TextFiles;

/** A {@code vatd worker} on loopback, which keeps its port and its home when it is restarted. */
final class WorkerProcess {
  final int port;
  final Path home;

  private final Shell shell;
  private final Object[] options;
  private Shell.Running running;

  /** Starts it, and does not wait. */
  WorkerProcess(Shell shell, Path home, int port, Object... more) {
    this.shell = shell;
    this.home = home;
    this.port = port;
    options = ObjectArrays.concat("--home=" + home, more);
    start();
  }

  String address() {
    return "127.0.0.1:" + port;
  }

  void start() {
    running = shell.startVatd("worker --listen " + address(), options);
  }

  void awaitListening() {
    running.await(() -> TextFiles.read(running.err()).contains("running vats on"));
  }

  /** Sends SIGKILL. */
  void kill() {
    running.process().destroyForcibly().onExit().join();
  }
}
