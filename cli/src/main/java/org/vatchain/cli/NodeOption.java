package org.vatchain.cli;

import com.google.common.base.Strings;
import com.google.common.net.HostAndPort;
import java.nio.file.Files;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.cdp.BadInput;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.testnet.Testnet;
import org.vatchain.testnet.TestnetNode;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which node a client command talks to, and where its keys are. */
public final class NodeOption {
  private static final Pattern HTTPS = Pattern.compile("(?i)https://(.+?)(:[0-9]+)?/?");

  @Mixin private HomeOption home = new HomeOption();

  @Option(
      names = "--grpc",
      paramLabel = "ADDR",
      defaultValue = "${env:VATD_GRPC}",
      description =
          "The node's gRPC address, after https:// for TLS (default: VATD_GRPC, the home's node, or else 127.0.0.1:9090).")
  private @Nullable String given;

  public HomeOption home() {
    return home;
  }

  /** From here on, this process writes and reads addresses as the node's chain does. */
  public Session open() {
    Session session = connect();
    session.node().cosmos().prefix().ifPresent(Address::adoptPrefix);
    return session;
  }

  private Session connect() {
    Matcher secure = HTTPS.matcher(Strings.nullToEmpty(given));
    if (secure.matches()) {
      HostAndPort address =
          AppConfig.address(secure.group(1) + Objects.requireNonNullElse(secure.group(2), ":443"));
      return new Session(NodeClient.connectSecurely(address), home, Optional.empty());
    }
    if (given != null) {
      return new Session(NodeClient.connect(address()), home, Optional.empty());
    }
    AppConfig node = homesNode();
    return new Session(
        NodeClient.connect(NodeClient.reachable(node.get(AppConfig.GRPC_ADDRESS))),
        home,
        node.monitorAddress().map(NodeClient::reachable));
  }

  /** Whether a command with no options would reach this address. */
  public static boolean isDefault(HostAndPort address) {
    try {
      return CommandLine.populateCommand(new NodeOption()).address().equals(address);
    } catch (BadInput defaultIsBroken) {
      return false;
    }
  }

  private HostAndPort address() {
    return given != null
        ? AppConfig.address(given)
        : NodeClient.reachable(homesNode().get(AppConfig.GRPC_ADDRESS));
  }

  /** The settings of the home's node, or of the first that runs in its testnet. */
  private AppConfig homesNode() {
    home.requireExisting();
    Home node = home.home();
    if (Testnet.existsIn(home.path())) {
      node =
          Testnet.open(home.path()).nodes().stream()
              .filter(TestnetNode::isRunning)
              .findFirst()
              .orElseThrow(
                  () ->
                      new BadInput(
                          "the testnet is down; start it with: " + home.command("testnet up")))
              .home();
    }
    return Files.exists(node.appToml()) ? AppConfig.read(node.appToml()) : AppConfig.DEFAULT;
  }
}
