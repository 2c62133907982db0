package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.TextFiles;
import org.vatchain.client.grpc.Poll;
import org.vatchain.node.cometbft.CometBinary;
import org.vatchain.node.cometbft.CometConfig;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.CometProcess;
import org.vatchain.node.cometbft.GenesisDocument;

/** A validator on real CometBFT, with 1 s blocks and a relay between the two. */
final class RelayedNode implements AutoCloseable {
  private final Process vatd;
  private final AbciRelay relay;
  private final CometProcess comet;

  private RelayedNode(CometHome home, int port, Duration voting) throws IOException {
    Path root = home.home().root();
    Path log = root.resolve("vatd.log");
    vatd =
        new ProcessBuilder(
                Shell.VATD.toString(), "start", "--with-comet=false", "--home", root.toString())
            .redirectError(log.toFile())
            .start();
    relay = new AbciRelay(local(port + 2), voting);
    assertThat(
            Poll.within(Shell.PATIENCE, () -> TextFiles.read(log).contains("waiting for CometBFT")))
        .isTrue();
    comet =
        CometProcess.start(
            CometBinary.pinned(), root, root, List.of("--proxy_app=tcp://" + local(relay.port())));
  }

  /** Starts a network. Its first node serves gRPC at {@link #grpcAddress}. */
  static List<RelayedNode> start(Path directory, int count, int firstPort, Duration voting)
      throws IOException {
    List<CometHome> homes = new ArrayList<>();
    List<String> peers = new ArrayList<>();
    GenesisDocument genesis = GenesisDocument.create(Backlog.CHAIN_ID, Backlog.genesis());
    for (int index = 0; index < count; index++) {
      int port = firstPort + 10 * index;
      CometHome home = new CometHome(new Home(Files.createTempDirectory(directory, "node")));
      home.createKeys();
      home.configure(
          new CometConfig(
              "node" + index, local(port), List.copyOf(peers), Duration.ofSeconds(1), true),
          AppConfig.DEFAULT
              .with(AppConfig.COMETBFT_RPC, URI.create("http://" + local(port + 1)))
              .with(AppConfig.ABCI_ADDRESS, local(port + 2))
              .with(AppConfig.GRPC_ADDRESS, grpcAddress(port))
              .with(AppConfig.API_ADDRESS, local(port + 4)));
      genesis =
          genesis.withValidator(
              new GenesisDocument.Validator(home.validatorKey(), 10, "node" + index));
      peers.add(home.nodeKey().nodeId() + "@" + local(port));
      homes.add(home);
    }
    List<RelayedNode> nodes = new ArrayList<>();
    for (CometHome home : homes) {
      genesis.write(home.home().genesisJson());
      nodes.add(new RelayedNode(home, firstPort + 10 * nodes.size(), voting));
    }
    return nodes;
  }

  static HostAndPort grpcAddress(int firstPort) {
    return local(firstPort + 3);
  }

  AbciRelay relay() {
    return relay;
  }

  /** Keeps the node and its engines, but not CometBFT, to some cores, as in {@code 0-1}. */
  void pin(String cores) throws IOException {
    for (String thread : threads()) {
      run("taskset", "-cp", cores, thread);
    }
  }

  /** Gives the node's and its engines' threads half as much of a busy core as others get. */
  void halveShare() throws IOException {
    for (String thread : threads()) {
      run("renice", "-n", "3", "-p", thread);
    }
  }

  @Override
  public void close() throws IOException {
    comet.close();
    relay.close();
    vatd.destroy();
    vatd.onExit().join();
  }

  private List<String> threads() {
    return Stream.concat(Stream.of(vatd.toHandle()), vatd.descendants())
        .map(process -> new File("/proc/" + process.pid() + "/task").list())
        .flatMap(Stream::of)
        .toList();
  }

  private static void run(String... command) throws IOException {
    new ProcessBuilder(command).start().onExit().join();
  }

  private static HostAndPort local(int port) {
    return HostAndPort.fromParts("127.0.0.1", port);
  }
}
