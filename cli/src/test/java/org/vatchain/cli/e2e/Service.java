package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.vatchain.app.config.TextFiles;
import org.vatchain.cdp.LocalFault;
import org.vatchain.client.grpc.Poll;
import org.vatchain.node.cometbft.CometBinary;
import org.vatchain.testnet.TestnetNode;

/** A node under a service manager, which starts it again when it is killed, and does no more. */
final class Service {
  /** Which of a node's processes is killed. */
  enum Victim {
    APP,
    COMETBFT,
    ENGINE
  }

  private final Shell shell;
  private final TestnetNode node;
  private Shell.Running running;

  Service(Shell shell, TestnetNode node) {
    this.shell = shell;
    this.node = node;
    start();
  }

  TestnetNode node() {
    return node;
  }

  /** 0 while it is starting. It fails if the node has stopped by itself. */
  long height() {
    requireAlive();
    try {
      return node.rpc().status().height();
    } catch (LocalFault starting) {
      return 0;
    }
  }

  /** Whether it had such a process. One that is starting has only itself to kill. */
  boolean kill(Victim victim) {
    requireAlive();
    ProcessHandle app = running.process().toHandle();
    List<ProcessHandle> children = app.children().toList();
    // The engine that a node checks as it starts is not one that it can reload.
    Optional<ProcessHandle> comet = children.stream().filter(Service::isCometBft).findAny();
    Optional<ProcessHandle> chosen =
        switch (victim) {
          case APP -> Optional.of(app);
          case COMETBFT -> comet;
          case ENGINE ->
              children.stream().filter(child -> comet.isPresent() && isEngine(child)).findAny();
        };
    if (chosen.isEmpty() || !chosen.get().destroyForcibly()) {
      return false;
    }
    if (victim != Victim.ENGINE) {
      running.finish();
      assertThat(
              Poll.within(
                  Shell.PATIENCE,
                  () -> children.stream().allMatch(child -> child.info().command().isEmpty())))
          .as("the end of every child of %s", node.name())
          .isTrue();
      start();
    }
    return true;
  }

  void stop() {
    requireAlive();
    running.stop();
  }

  String log() {
    return node.name() + ":\n" + TextFiles.read(running.err());
  }

  private void start() {
    running = shell.startVatd("start --home", node.home().root());
  }

  private void requireAlive() {
    assertThat(running.process().isAlive()).as(this::log).isTrue();
  }

  private static boolean isEngine(ProcessHandle process) {
    return process.info().command().orElse("").endsWith("/xs-worker");
  }

  private static boolean isCometBft(ProcessHandle process) {
    return process.info().command().orElse("").equals(CometBinary.pinned().executable().toString());
  }
}
