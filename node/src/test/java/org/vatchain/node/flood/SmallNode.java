package org.vatchain.node.flood;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.ByteStreams;
import com.google.common.net.HostAndPort;
import com.google.common.net.MediaType;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.vatchain.app.abci.Application;
import org.vatchain.app.abci.SocketServer;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.config.Transport;
import org.vatchain.app.net.RestReply;
import org.vatchain.app.query.Queries;
import org.vatchain.app.release.Release;
import org.vatchain.app.server.AppServer;
import org.vatchain.app.testing.AbciClient;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.text.Json;
import org.vatchain.client.grpc.Poll;
import org.vatchain.node.dev.DevChain;
import org.vatchain.node.dev.DevConsensus;

/** A dev chain in a process of its own, with 512 MiB of heap, that also listens for ABCI. */
public final class SmallNode implements AutoCloseable {
  /** A large REST answer that costs nothing to make. */
  static final String PAGE = "/large";

  static final int PAGE_BYTES = 4 << 20;

  private static final String LOOPBACK = "127.0.0.1";
  private static final Duration BLOCK_TIME = Duration.ofMillis(100);
  private static final String PORTS = "ports ";

  private final Process process;
  private final Path log;
  private final List<HostAndPort> addresses;

  SmallNode(Path directory) throws IOException {
    Home home = new Home(directory);
    Directories.create(home.config());
    Files.writeString(
        home.genesisJson(),
        Json.object()
            .put("chain_id", TestChain.CHAIN_ID)
            .set("app_state", TestChain.withParams("{\"anyone_may_deploy\": true}").toJson())
            .toString());
    log = directory.resolve("node.log");
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+UseParallelGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                SmallNode.class.getName(),
                directory.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Optional<String> ports =
        Poll.first(
            Duration.ofMinutes(1),
            () -> log().lines().filter(line -> line.startsWith(PORTS)).findFirst());
    if (ports.isEmpty()) {
      close();
    }
    addresses =
        Splitter.on(' ')
            .splitToStream(ports.orElseThrow(() -> new AssertionError(log())))
            .skip(1)
            .map(port -> HostAndPort.fromParts(LOOPBACK, Integer.parseInt(port)))
            .toList();
  }

  /** Runs until its input ends, so that it cannot outlive the test. */
  public static void main(String[] arguments) throws IOException {
    Home home = new Home(Path.of(arguments[0]));
    AppConfig config = TestChain.CONFIG.with(AppConfig.SNAPSHOT_INTERVAL, 0L);
    AppServer node =
        AppServer.start(home, config, Disk.DURABLE, Release.CURRENT, state -> true, server -> {});
    DevChain dev = new DevChain(node.chain(), home.genesisJson(), InstantSource.system());
    Queries queries =
        new Queries(node.chain(), config, new DevConsensus(dev), /* showsConsoles= */ true);
    Application application = node.application(queries, false);
    RestReply page = RestReply.of(200, MediaType.OCTET_STREAM, new byte[PAGE_BYTES]);
    node.serveClients(
        queries,
        () -> path -> path.equals(PAGE) ? Optional.of(parameters -> page) : Optional.empty(),
        /* dev= */ true);
    dev.start(application, node);
    dev.tick(BLOCK_TIME, node);
    SocketServer abci =
        new SocketServer(application, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    System.out.println(
        PORTS
            + node.address(AppConfig.GRPC_ADDRESS).getPort()
            + " "
            + node.address(AppConfig.API_ADDRESS).getPort()
            + " "
            + abci.port());
    ByteStreams.exhaust(System.in);
    System.exit(0);
  }

  HostAndPort grpc() {
    return addresses.get(0);
  }

  HostAndPort rest() {
    return addresses.get(1);
  }

  AbciClient abci() {
    return AbciClient.connect(Transport.SOCKET, addresses.get(2));
  }

  long height() {
    try (AbciClient abci = abci()) {
      return abci.info().getLastBlockHeight();
    }
  }

  void assertMakesBlocks() {
    assertThat(log()).doesNotContain("MemoryError", "ERROR");
    long before = height();
    assertThat(Poll.within(Duration.ofSeconds(30), () -> height() > before)).isTrue();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private String log() {
    return TextFiles.read(log);
  }
}
