package org.vatchain.node;

import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.release.Release;
import org.vatchain.app.server.AppServer;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.node.cometbft.CometConsensus;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.home.DiskSpace;
import org.vatchain.node.monitor.Monitor;

/** Starts the application with all that a node has around it. */
public final class Node {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);

  private Node() {}

  /** Starts a node that CometBFT drives. It is listening when this returns. */
  public static AppServer start(Home home, AppConfig config) {
    return start(home, config, Disk.DURABLE, Release.CURRENT);
  }

  public static AppServer start(Home home, AppConfig config, Disk disk, Release release) {
    CometHome comet = new CometHome(home);
    DiskSpace space = DiskSpace.of(comet, config);
    space.check();
    return AppServer.start(
        home,
        config,
        disk,
        release,
        comet::decidesAlone,
        server -> serveCometBft(server, home, config, space));
  }

  /** Starts a {@link DevNode}, for a caller that needs only its server. */
  public static AppServer startDev(Home home, AppConfig config, Duration blockTime) {
    return DevNode.start(home, config, blockTime).server();
  }

  private static void serveCometBft(
      AppServer server, Home home, AppConfig config, DiskSpace space) {
    Chain chain = server.chain();

    server.own(space.watch(server::fail));
    chain.announcer().quietenConsoles();
    server.serve(
        new CometConsensus(config.get(AppConfig.COMETBFT_RPC)),
        application ->
            server
                .own(new Monitor(home, chain, application::restore, space, Duration.ZERO))
                .pages());
    LOG.info(
        "at height {}, waiting for CometBFT on {} ({}); gRPC on {}",
        chain.tip().height(),
        server.address(AppConfig.ABCI_ADDRESS),
        config.get(AppConfig.ABCI_TRANSPORT),
        server.address(AppConfig.GRPC_ADDRESS));
    if (config.monitorAddress().isPresent()) {
      LOG.info("the dashboard is at http://{}/", server.address(AppConfig.MONITOR_ADDRESS));
    }
  }
}
