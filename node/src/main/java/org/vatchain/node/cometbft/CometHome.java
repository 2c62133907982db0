package org.vatchain.node.cometbft;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import com.google.common.base.Utf8;
import com.google.common.net.HostAndPort;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.snapshot.Joined;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.text.Json;
import org.vatchain.client.grpc.NodeClient;

/** CometBFT's files in a node's home. */
public record CometHome(Home home) {
  private static final String NOTHING_SIGNED = "{\"height\": \"0\", \"round\": 0, \"step\": 0}\n";

  /** Makes whichever of the two keys is missing. An operator may have brought either. */
  public void createKeys() {
    if (!Files.exists(nodeKeyFile())) {
      CometKey.generate(nodeKeyFile());
    }
    if (!Files.exists(validatorKeyFile())) {
      CometKey.generate(validatorKeyFile());
    }
    Path lastSigned = home.data().resolve("priv_validator_state.json");
    if (!Files.exists(lastSigned)) {
      HomeFiles.write(lastSigned, NOTHING_SIGNED);
    }
  }

  /** Writes both {@code config.toml} and {@code app.toml}, which must agree. */
  public void configure(CometConfig comet, AppConfig app) {
    app.write(home.appToml());
    HomeFiles.write(home.configToml(), comet.toToml(app));
  }

  /** Whether CometBFT has ever run here. */
  public boolean hasStarted() {
    return Files.exists(home.data().resolve("state.db"));
  }

  public CometKey nodeKey() {
    return CometKey.read(nodeKeyFile());
  }

  public CometKey validatorKey() {
    return CometKey.read(validatorKeyFile());
  }

  /** Where {@code config.toml} has CometBFT serve its RPC, as seen from this machine. */
  public URI rpcUrl() {
    try {
      JsonNode config = new TomlMapper().readTree(TextFiles.read(home.configToml()));
      HostAndPort address = AppConfig.address(config.at("/rpc/laddr").asText("127.0.0.1:26657"));
      return URI.create("http://" + NodeClient.reachable(address));
    } catch (JsonProcessingException e) {
      throw new BadInput(home.configToml() + " is not valid TOML: " + Json.describe(e), e);
    }
  }

  /** Starts CometBFT against the application that {@code app} describes. */
  public CometProcess start(CometBinary binary, AppConfig app, List<String> peers) {
    removeByteOrderMark(home.configToml());
    removeByteOrderMark(home.genesisJson());
    restartUnfinishedJoin();
    List<String> flags = new ArrayList<>();
    flags.add("--abci=" + app.get(AppConfig.ABCI_TRANSPORT));
    flags.add("--proxy_app=" + CometConfig.proxyApp(app));
    if (!peers.isEmpty()) {
      flags.add("--p2p.persistent_peers=" + String.join(",", peers));
    }
    return CometProcess.start(binary, home.root(), flags);
  }

  /**
   * A CometBFT that was stopped between a state sync and its first block panics at every start.
   * Without these two databases it syncs again. What it has signed is kept elsewhere.
   */
  private void restartUnfinishedJoin() {
    if (Joined.awaitsFirstBlock(home)) {
      Directories.delete(home.data().resolve("state.db"));
      Directories.delete(home.data().resolve("blockstore.db"));
    }
  }

  /** Some editors add one, and CometBFT takes it for a syntax error. */
  static void removeByteOrderMark(Path file) {
    String text = TextFiles.read(file);
    if (file.toFile().length() != Utf8.encodedLength(text)) {
      HomeFiles.write(file, text);
    }
  }

  private Path nodeKeyFile() {
    return home.config().resolve("node_key.json");
  }

  private Path validatorKeyFile() {
    return home.config().resolve("priv_validator_key.json");
  }
}
