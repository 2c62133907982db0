package org.vatchain.cli;

import com.google.common.base.Strings;
import com.google.common.net.HostAndPort;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.AppConfig;
import org.vatchain.cdp.BadInput;
import org.vatchain.client.grpc.NodeClient;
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

  public Session open() {
    Matcher secure = HTTPS.matcher(Strings.nullToEmpty(given));
    if (secure.matches()) {
      HostAndPort address =
          AppConfig.address(secure.group(1) + Objects.requireNonNullElse(secure.group(2), ":443"));
      return new Session(NodeClient.connectSecurely(address), home);
    }
    return new Session(NodeClient.connect(address()), home);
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
    if (given != null) {
      return AppConfig.address(given);
    }
    home.requireExisting();
    if (Testnet.existsIn(home.path())) {
      return Testnet.open(home.path()).nodes().stream()
          .filter(TestnetNode::isRunning)
          .findFirst()
          .orElseThrow(
              () ->
                  new BadInput("the testnet is down; start it with: " + home.command("testnet up")))
          .grpcAddress();
    }
    Path appToml = home.home().appToml();
    AppConfig config = Files.exists(appToml) ? AppConfig.read(appToml) : AppConfig.DEFAULT;
    return NodeClient.reachable(config.get(AppConfig.GRPC_ADDRESS));
  }
}
