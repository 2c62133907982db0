package org.vatchain.node;

import com.google.common.net.HostAndPort;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.vatchain.app.abci.Application;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.net.Origins;
import org.vatchain.app.query.Queries;
import org.vatchain.app.release.Release;
import org.vatchain.app.server.AppServer;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.dev.DevChain;
import org.vatchain.node.dev.DevConsensus;
import org.vatchain.node.dev.DevControls;
import org.vatchain.node.home.DiskSpace;
import org.vatchain.node.monitor.Monitor;
import org.vatchain.node.rpc.DevRpc;

/**
 * A chain with no CometBFT. It starts from the {@code chain_id} and {@code app_state} of its home's
 * genesis.json, or from where it last stopped, and has committed a block by the time it is given.
 */
public final class DevNode {
  private final AppServer server;
  private final DevChain chain;
  private final Queries queries;
  private final DevControls controls;
  private final Application application;
  private volatile Optional<Monitor> shownOn = Optional.empty();

  private DevNode(AppServer server, Home home, AppConfig config, Disk disk, InstantSource time) {
    this.server = server;
    chain = server.own(new DevChain(server.chain(), home.genesisJson(), time));
    queries =
        new Queries(server.chain(), config, new DevConsensus(chain), /* showsConsoles= */ true);
    controls = new DevControls(home, chain, queries);
    application = server.application(queries, /* logsRequests= */ disk.equals(Disk.DURABLE));
  }

  /**
   * Starts one that keeps this machine's time.
   *
   * @param blockTime the longest time between blocks; a transaction makes one at once
   */
  public static DevNode start(Home home, AppConfig config, Duration blockTime) {
    DevNode node = open(home, config, Disk.DURABLE, InstantSource.system(), blockTime);
    node.chain.tick(blockTime, node.server);
    return node;
  }

  /**
   * Starts one to throw away, whose time stands still until it is moved. No block comes unasked.
   */
  public static DevNode startStill(Home home, AppConfig config, Instant time) {
    return open(home, config, Disk.SCRATCH, InstantSource.fixed(time), Duration.ZERO);
  }

  /** Closing this closes all. */
  public AppServer server() {
    return server;
  }

  public DevChain chain() {
    return chain;
  }

  public DevControls controls() {
    return controls;
  }

  /** Has the dashboard say why a version of a vat could not even be sent to the chain. */
  public void showMistake(String vat, String text) {
    shownOn.ifPresent(monitor -> monitor.showMistake(vat, text));
  }

  /** Serves CometBFT's RPC too. The server then has its address under {@code cometbft.rpc}. */
  public void serveRpc(HostAndPort wanted) {
    Origins origins = server.origins(/* dev= */ true);
    server.listen(
        AppConfig.COMETBFT_RPC,
        wanted,
        address -> DevRpc.listen(chain, application, address, origins));
  }

  private static DevNode open(
      Home home, AppConfig given, Disk disk, InstantSource time, Duration blockTime) {
    // The dev chain has no peers to take snapshots for.
    AppConfig config = given.with(AppConfig.SNAPSHOT_INTERVAL, 0L);
    CompletableFuture<DevNode> opened = new CompletableFuture<>();
    AppServer.start(
        home,
        config,
        disk,
        Release.CURRENT,
        state -> true,
        server -> {
          DevNode node = new DevNode(server, home, config, disk, time);
          node.serve(home, config, blockTime);
          opened.complete(node);
        });
    return opened.join();
  }

  private void serve(Home home, AppConfig config, Duration blockTime) {
    server.serveClients(
        queries,
        () -> {
          DiskSpace space = DiskSpace.of(new CometHome(home), config);
          Monitor monitor =
              server.own(new Monitor(home, server.chain(), Optional::empty, space, blockTime));
          controls.afterRestoring(monitor::startAfresh);
          shownOn = Optional.of(monitor);
          return monitor.pages();
        },
        /* dev= */ true);
    chain.start(application, server);
  }
}
