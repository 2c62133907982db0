package org.vatchain.testnet;

import com.google.common.net.HostAndPort;
import java.util.Optional;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.cdp.LocalFault;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.node.cometbft.CometRpc;

/** One node of a testnet: its home, its addresses and its process. */
public final class TestnetNode {
  private final TestnetManifest.Node listing;
  private final Home home;
  private final Ports ports;

  TestnetNode(TestnetManifest.Node listing, Home home, Ports ports) {
    this.listing = listing;
    this.home = home;
    this.ports = ports;
  }

  public String name() {
    return listing.name();
  }

  public TestnetManifest.Node listing() {
    return listing;
  }

  public Home home() {
    return home;
  }

  public NodeProcess process() {
    return new NodeProcess(home.root());
  }

  public boolean isRunning() {
    return process().find().isPresent();
  }

  public CometRpc rpc() {
    return new CometRpc(listing.rpc());
  }

  public HostAndPort grpcAddress() {
    return AppConfig.address(listing.grpc());
  }

  public NodeClient connect() {
    return NodeClient.connect(grpcAddress());
  }

  /** Nothing while the node is down, or still starting. */
  public Optional<CometRpc.Status> status() {
    try {
      return isRunning() ? Optional.of(rpc().status()) : Optional.empty();
    } catch (LocalFault notAnswering) {
      return Optional.empty();
    }
  }

  /** The latest block that its CometBFT holds, or 0 if it does not say. */
  public long height() {
    return status().map(CometRpc.Status::height).orElse(0L);
  }

  Ports ports() {
    return ports;
  }
}
