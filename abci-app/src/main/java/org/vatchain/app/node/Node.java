package org.vatchain.app.node;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.abci.Application;
import org.vatchain.app.abci.GrpcAbci;
import org.vatchain.app.abci.RequestLog;
import org.vatchain.app.abci.SocketServer;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.chain.Cleanup;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.Setting;
import org.vatchain.app.config.Transport;
import org.vatchain.app.monitor.Monitor;
import org.vatchain.app.net.Listener;
import org.vatchain.app.net.Pages;
import org.vatchain.app.query.GrpcApi;
import org.vatchain.app.query.Queries;
import org.vatchain.app.query.RestApi;
import org.vatchain.app.snapshot.Snapshots;
import org.vatchain.app.snapshot.StateSync;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.disk.Disk;

/** A running application: its stores, its kernel and its servers. */
public final class Node implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);

  /** Starts a server. */
  private interface Binder {
    Listener bind(InetSocketAddress address) throws IOException;
  }

  private final AppConfig config;
  private final Cleanup parts = new Cleanup();
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private final Map<Setting<HostAndPort>, HostAndPort> bound = new ConcurrentHashMap<>();

  private Node(AppConfig config) {
    this.config = config;
  }

  /** Starts a node that CometBFT drives. It is listening when this returns. */
  public static Node start(Home home, AppConfig config) {
    return start(home, config, Disk.DURABLE);
  }

  /** The same, on a disk that a test controls. */
  public static Node start(Home home, AppConfig config, Disk disk) {
    Node node = new Node(config);
    return node.starting(() -> node.serveCometBft(home, disk));
  }

  /**
   * Starts a chain with no CometBFT, from the {@code chain_id} and {@code app_state} of the home's
   * genesis.json, or from where it last stopped. A block is committed when this returns.
   *
   * @param blockTime the longest time between blocks; a transaction makes one at once
   */
  public static Node startDev(Home home, AppConfig config, Duration blockTime) {
    Node node = new Node(config);
    return node.starting(() -> node.serveDev(home, blockTime));
  }

  /** Rewinds a stopped node's host, kernel and vats to the end of an earlier block. */
  public static void rollBack(Home home, AppConfig config, long height) {
    try (Chain chain = Chain.open(home, config, Disk.DURABLE)) {
      new RequestLog(home).clear();
      chain.rollBack(height);
      new Snapshots(home).deleteAfter(height);
    }
  }

  /**
   * Where a server listens, such as {@link AppConfig#GRPC_ADDRESS}, with its port if that was 0.
   */
  public HostAndPort address(Setting<HostAndPort> server) {
    return requireNonNull(bound.get(server), "this node does not listen there");
  }

  /**
   * Waits until the node is closed or reaches halt-height. If it fails first, this throws the
   * cause. Either way the node still has to be closed.
   */
  public void await() {
    try {
      stopped.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    }
  }

  /** Completes when {@link #await} would return or throw. */
  public CompletableFuture<Void> stopped() {
    return stopped.copy();
  }

  /** Stops the servers, lets a running block end, and releases the home. */
  @Override
  public synchronized void close() {
    stopped.complete(null);
    parts.close();
  }

  private Node starting(Runnable steps) {
    try {
      steps.run();
      return this;
    } catch (RuntimeException e) {
      stopped.completeExceptionally(e);
      close();
      // The application may have recorded a cause more precise than the one that surfaced.
      await();
      throw e;
    }
  }

  private void serveCometBft(Home home, Disk disk) {
    Chain chain = openChain(home, disk);
    chain.announcer().quietenConsoles();
    Queries queries =
        new Queries(chain, config, new CometConsensus(config.get(AppConfig.COMETBFT_RPC)));
    boolean grpc = config.get(AppConfig.ABCI_TRANSPORT) == Transport.GRPC;
    StateSync stateSync = parts.add(StateSync.open(home, chain, config));
    Application application =
        new Application(
            chain, config, queries, stateSync, grpc ? new RequestLog(home) : null, stopped);
    application.recover();
    serveClients(queries, () -> new Monitor(home, chain, application::restore, Duration.ZERO));
    listen(
        AppConfig.ABCI_ADDRESS,
        address ->
            grpc ? GrpcAbci.listen(application, address) : new SocketServer(application, address));
    LOG.info(
        "at height {}, waiting for CometBFT on {} ({}); gRPC on {}",
        chain.tip().height(),
        address(AppConfig.ABCI_ADDRESS),
        config.get(AppConfig.ABCI_TRANSPORT),
        address(AppConfig.GRPC_ADDRESS));
    if (config.get(AppConfig.API_ENABLE)) {
      LOG.info("the dashboard is at http://{}/", address(AppConfig.API_ADDRESS));
    }
  }

  private void serveDev(Home home, Duration blockTime) {
    Chain chain = openChain(home, Disk.DURABLE);
    DevChain dev = parts.add(new DevChain(chain, home.genesisJson(), blockTime));
    Queries queries = new Queries(chain, config, dev);
    serveClients(queries, () -> new Monitor(home, chain, Optional::empty, blockTime));
    // The dev chain has no peers to take snapshots for.
    StateSync stateSync =
        parts.add(StateSync.open(home, chain, config.with(AppConfig.SNAPSHOT_INTERVAL, 0L)));
    dev.start(
        new Application(chain, config, queries, stateSync, new RequestLog(home), stopped), stopped);
  }

  private Chain openChain(Home home, Disk disk) {
    Chain chain = parts.add(Chain.open(home, config, disk));
    long haltHeight = config.get(AppConfig.HALT_HEIGHT);
    if (haltHeight != 0 && chain.tip().height() >= haltHeight) {
      throw new BadInput(
          "the node is at height "
              + chain.tip().height()
              + " and halt-height is "
              + haltHeight
              + "; raise it, or set it to 0");
    }
    chain.prepare();
    return chain;
  }

  private void serveClients(Queries queries, Supplier<Monitor> monitor) {
    listen(AppConfig.GRPC_ADDRESS, address -> GrpcApi.listen(queries, address));
    if (config.get(AppConfig.API_ENABLE)) {
      Pages pages = parts.add(monitor.get()).pages();
      listen(
          AppConfig.API_ADDRESS,
          address -> new RestApi(queries, pages, address, config.get(AppConfig.API_CORS)));
    }
  }

  private void listen(Setting<HostAndPort> setting, Binder binder) {
    HostAndPort wanted = config.get(setting);
    try {
      InetSocketAddress address =
          new InetSocketAddress(InetAddress.getByName(wanted.getHost()), wanted.getPort());
      bound.put(
          setting, HostAndPort.fromParts(wanted.getHost(), parts.add(binder.bind(address)).port()));
    } catch (IOException e) {
      throw new BadInput(
          "cannot listen on %s (%s): %s"
              .formatted(wanted, setting.key(), Throwables.getRootCause(e).getMessage()),
          e);
    }
  }
}
