package org.vatchain.app.server;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.vatchain.app.abci.Application;
import org.vatchain.app.abci.GrpcAbci;
import org.vatchain.app.abci.RequestLog;
import org.vatchain.app.abci.SocketServer;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.chain.Cleanup;
import org.vatchain.app.chain.UpgradeGate;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.Setting;
import org.vatchain.app.config.Transport;
import org.vatchain.app.net.Listener;
import org.vatchain.app.net.Origins;
import org.vatchain.app.net.Pages;
import org.vatchain.app.query.Consensus;
import org.vatchain.app.query.GrpcApi;
import org.vatchain.app.query.Queries;
import org.vatchain.app.query.RestApi;
import org.vatchain.app.release.Release;
import org.vatchain.app.snapshot.Snapshots;
import org.vatchain.app.snapshot.StateSync;
import org.vatchain.app.trace.DeliveryLog;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cosmos.store.StateView;

/** A running application: its stores, its kernel and its listeners. */
public final class AppServer implements AutoCloseable {
  /** Starts a listener. */
  public interface Binder {
    Listener bind(InetSocketAddress address) throws IOException;
  }

  private final Home home;
  private final AppConfig config;
  private final Chain chain;
  private final Cleanup parts = new Cleanup();
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private final Map<Setting<?>, HostAndPort> bound = new ConcurrentHashMap<>();

  private AppServer(Home home, AppConfig config, Chain chain) {
    this.home = home;
    this.config = config;
    this.chain = parts.add(chain);
    chain.onDamage(stopped::completeExceptionally);
  }

  /**
   * Opens a home, and has {@code setUp} start what is to serve it. If that fails, all is closed.
   *
   * @param decidesAlone as {@link UpgradeGate#settle} takes it
   */
  public static AppServer start(
      Home home,
      AppConfig given,
      Disk disk,
      Release release,
      Predicate<StateView> decidesAlone,
      Consumer<AppServer> setUp) {
    AppConfig config = UpgradeGate.settle(home, given, release, decidesAlone);
    AppServer server =
        new AppServer(
            home, config, Chain.open(home, config, config.kernelOptions().withDisk(disk), release));
    try {
      server.requireBelowHaltHeight();
      server.chain.prepare();
      setUp.accept(server);
      return server;
    } catch (RuntimeException e) {
      server.stopped.completeExceptionally(e);
      server.close();
      // The application may have recorded a cause more precise than the one that surfaced.
      server.await();
      throw e;
    }
  }

  /** Rewinds a stopped node's host, kernel and vats to the end of an earlier block. */
  public static void rollBack(Home home, AppConfig config, long height) {
    try (Chain chain = Chain.open(home, config, config.kernelOptions(), Release.CURRENT)) {
      new RequestLog(home).clear();
      chain.rollBack(height);
      new Snapshots(home).deleteAfter(height);
      DeliveryLog.saveAfter(height, home.deliveryLog(), home.undoneDeliveries());
    }
  }

  public Chain chain() {
    return chain;
  }

  /** Has a part closed with the server, before those that were added earlier. */
  @CanIgnoreReturnValue
  public <T extends AutoCloseable> T own(T part) {
    return parts.add(part);
  }

  /**
   * Makes the application that answers ABCI.
   *
   * @param logsRequests needed unless its caller shakes hands again whenever this restarts
   */
  public Application application(Queries queries, boolean logsRequests) {
    StateSync stateSync = own(StateSync.open(home, chain, config));
    return new Application(
        chain, config, queries, stateSync, logsRequests ? new RequestLog(home) : null, stopped);
  }

  /** Serves CometBFT and clients. {@code pages} is asked for only if the monitor is on. */
  public void serve(Consensus consensus, Function<Application, Pages> pages) {
    boolean grpc = config.get(AppConfig.ABCI_TRANSPORT) == Transport.GRPC;
    Queries queries = new Queries(chain, config, consensus, /* showsConsoles= */ false);
    Application application = application(queries, grpc);
    application.recover();
    serveClients(queries, () -> pages.apply(application), /* dev= */ false);
    listen(
        AppConfig.ABCI_ADDRESS,
        address ->
            grpc ? GrpcAbci.listen(application, address) : new SocketServer(application, address));
  }

  /**
   * Starts gRPC, REST and the monitor's listener.
   *
   * @param dev whether local web pages may call REST, which then has the monitor's pages too,
   *     unless those have an address
   */
  public void serveClients(Queries queries, Supplier<Pages> pages, boolean dev) {
    listen(AppConfig.GRPC_ADDRESS, address -> GrpcApi.listen(queries, address));
    Optional<HostAndPort> monitor = config.monitorAddress();
    if (monitor.isEmpty()) {
      return;
    }
    Pages all = pages.get();
    boolean shared = dev && config.get(AppConfig.MONITOR_ADDRESS).isEmpty();
    if (config.get(AppConfig.API_ENABLE)) {
      Pages open = shared ? all : all.healthAlone();
      listen(
          AppConfig.API_ADDRESS,
          address -> RestApi.listenForClients(queries, open, address, origins(dev)));
    }
    if (shared) {
      bound.put(AppConfig.MONITOR_ADDRESS, address(AppConfig.API_ADDRESS));
    } else {
      listen(
          AppConfig.MONITOR_ADDRESS,
          monitor.get(),
          address -> RestApi.listenForMonitors(queries, all, address));
    }
  }

  /** Which web pages may call it. */
  public Origins origins(boolean dev) {
    if (config.get(AppConfig.API_CORS)) {
      return Origins.ANY;
    }
    return dev ? Origins.LOCAL : Origins.OWN;
  }

  /** Where it listens, such as {@link AppConfig#GRPC_ADDRESS}, with its port if that was 0. */
  public HostAndPort address(Setting<?> listener) {
    return requireNonNull(bound.get(listener), "this node does not listen there");
  }

  /**
   * Waits until it is closed or reaches halt-height. If it fails first, this throws the cause.
   * Either way it still has to be closed.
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

  /** Stops it with a cause. */
  public void fail(Throwable cause) {
    stopped.completeExceptionally(cause);
  }

  /** Stops the listeners, lets a running block end, and releases the home. */
  @Override
  public synchronized void close() {
    stopped.complete(null);
    parts.close();
  }

  private void requireBelowHaltHeight() {
    long haltHeight = config.get(AppConfig.HALT_HEIGHT);
    if (haltHeight != 0 && chain.tip().height() >= haltHeight) {
      throw new BadInput(
          "the node is at height %s and halt-height is %s; raise it, or set it to 0"
              .formatted(chain.tip().height(), haltHeight));
    }
  }

  private void listen(Setting<HostAndPort> setting, Binder binder) {
    listen(setting, config.get(setting), binder);
  }

  /** Starts a listener, whose {@link #address} is then known by that setting. */
  public void listen(Setting<?> setting, HostAndPort wanted, Binder binder) {
    try {
      InetSocketAddress address =
          new InetSocketAddress(InetAddress.getByName(wanted.getHost()), wanted.getPort());
      bound.put(setting, HostAndPort.fromParts(wanted.getHost(), own(binder.bind(address)).port()));
    } catch (IOException e) {
      throw new BadInput(
          "cannot listen on %s (%s): %s"
              .formatted(wanted, setting.key(), Throwables.getRootCause(e).getMessage()),
          e);
    }
  }
}
