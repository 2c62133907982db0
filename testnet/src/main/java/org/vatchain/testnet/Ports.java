package org.vatchain.testnet;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.List;
import org.vatchain.app.config.AppConfig;
import org.vatchain.cdp.BadInput;
import org.vatchain.node.cometbft.CometKey;

/** The ten loopback ports that belong to one node of a testnet. */
record Ports(int first) {
  private static final int PER_NODE = 10;
  private static final String LOOPBACK = "127.0.0.1";

  Ports {
    if (first < 1024 || first + PER_NODE > 65536) {
      throw new BadInput(
          "a node's ten ports must lie from 1024 to 65535, and cannot start at " + first);
    }
  }

  static Ports ofNode(int basePort, int index) {
    return new Ports(basePort + PER_NODE * index);
  }

  HostAndPort p2p() {
    return at(0);
  }

  HostAndPort rpc() {
    return at(1);
  }

  HostAndPort abci() {
    return at(2);
  }

  HostAndPort grpc() {
    return at(3);
  }

  HostAndPort api() {
    return at(4);
  }

  HostAndPort monitor() {
    return AppConfig.monitorBeside(api().getPort());
  }

  AppConfig applyTo(AppConfig app) {
    return app.with(AppConfig.COMETBFT_RPC, URI.create("http://" + rpc()))
        .with(AppConfig.ABCI_ADDRESS, abci())
        .with(AppConfig.GRPC_ADDRESS, grpc())
        .with(AppConfig.API_ADDRESS, api());
  }

  TestnetManifest.Node describe(String name, CometKey nodeKey) {
    return new TestnetManifest.Node(
        name,
        "http://" + rpc(),
        grpc().toString(),
        "http://" + api(),
        nodeKey.nodeId() + "@" + p2p());
  }

  /** Otherwise another network's node could answer there, and pass for this one. */
  void checkFree() {
    for (HostAndPort address : List.of(p2p(), rpc(), abci(), grpc(), api(), monitor())) {
      try (ServerSocket socket = new ServerSocket()) {
        socket.bind(new InetSocketAddress(address.getHost(), address.getPort()));
      } catch (IOException e) {
        throw new BadInput(
            "port "
                + address.getPort()
                + " is in use; free it, or make the testnet with another --base-port",
            e);
      }
    }
  }

  private HostAndPort at(int offset) {
    return HostAndPort.fromParts(LOOPBACK, first + offset);
  }
}
