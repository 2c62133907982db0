package org.vatchain.cli.node;

import com.google.common.net.HostAndPort;
import java.time.Duration;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.server.AppServer;
import org.vatchain.cli.terminal.Logging;
import org.vatchain.node.Node;

/** A dev chain that a command needs for a moment, and that is in no other node's way. */
public final class ScratchChain {
  public static final AppConfig ON_ANY_PORT =
      AppConfig.DEFAULT
          .with(AppConfig.GRPC_ADDRESS, HostAndPort.fromParts("127.0.0.1", 0))
          .with(AppConfig.API_ENABLE, false);

  private ScratchChain() {}

  /** Returns once its first block is committed. */
  public static AppServer start(Home home) {
    Logging.quietenBlocks();
    return Node.startDev(home, ON_ANY_PORT, Duration.ofMillis(200));
  }
}
