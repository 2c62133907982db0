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
import java.util.Optional;
import java.util.SortedMap;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.snapshot.Joined;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.text.Json;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.modules.authority.Validators;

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
    if (!Files.exists(lastSignedFile())) {
      HomeFiles.write(lastSignedFile(), NOTHING_SIGNED);
    }
  }

  /** Writes both {@code config.toml} and {@code app.toml}, which must agree. */
  public void configure(CometConfig comet, AppConfig app) {
    app.write(home.appToml());
    HomeFiles.write(home.configToml(), comet.toToml(app));
  }

  /** Whether CometBFT has stored or signed a block here. Until then its genesis may change. */
  public boolean hasStarted() {
    CometDatabases databases = databases();
    return databases.exist() && !(databases.holdNoBlock() && lastSignedHeight() == 0);
  }

  public CometKey nodeKey() {
    return CometKey.read(nodeKeyFile());
  }

  /** Where CometBFT waits for a remote signer, if it has one. It then uses no key of the home's. */
  public Optional<String> remoteSigner() {
    return Optional.of(settings().path("priv_validator_laddr").asText())
        .filter(address -> !address.isEmpty());
  }

  public CometKey validatorKey() {
    return CometKey.read(validatorKeyFile());
  }

  /**
   * Whether this node's key holds over two thirds of the power, and has not signed past the block
   * after this state. After a rollback or a restore it has, and those blocks are decided already.
   */
  public boolean decidesAlone(StateView state) {
    if (!Files.exists(validatorKeyFile())
        || !Files.exists(lastSignedFile())
        || remoteSigner().isPresent()) {
      return false;
    }
    SortedMap<Bytes, Validators.Validator> validators = Validators.all(state);
    Validators.Validator own = validators.get(validatorKey().publicKey());
    long total = validators.values().stream().mapToLong(Validators.Validator::power).sum();

    return own != null
        && 3 * own.power() > 2 * total
        && lastSignedHeight() <= ChainState.LAST_BLOCK.get(state).height() + 1;
  }

  /** Where {@code config.toml} has CometBFT serve its RPC, as seen from this machine. */
  public URI rpcUrl() {
    HostAndPort address = AppConfig.address(settings().at("/rpc/laddr").asText("127.0.0.1:26657"));
    return URI.create("http://" + NodeClient.reachable(address));
  }

  /** Starts CometBFT against the application that {@code app} describes. */
  public CometProcess start(CometBinary binary, AppConfig app, List<String> peers) {
    removeByteOrderMark(home.configToml());
    removeByteOrderMark(home.genesisJson());
    // CometBFT keeps the genesis that it first saw, even one that the application refused. And it
    // panics at every start once it was stopped between a state sync and its first block.
    if ((databases().exist() && !hasStarted()) || Joined.awaitsFirstBlock(home)) {
      databases().delete();
    }
    // It stages a whole snapshot in its temporary directory, which the system's might not hold.
    Path scratch = home.data().resolve("cometbft-tmp");
    Directories.delete(scratch);
    Directories.create(scratch);
    List<String> flags = new ArrayList<>();
    flags.add("--abci=" + app.get(AppConfig.ABCI_TRANSPORT));
    flags.add("--proxy_app=" + CometConfig.proxyApp(app));
    if (!peers.isEmpty()) {
      flags.add("--p2p.persistent_peers=" + String.join(",", peers));
    }
    return CometProcess.start(binary, home.root(), scratch, flags);
  }

  private CometDatabases databases() {
    return new CometDatabases(home.root().resolve(settings().path("db_dir").asText("data")));
  }

  /** A dev chain's home has none. */
  private JsonNode settings() {
    try {
      return Files.exists(home.configToml())
          ? new TomlMapper().readTree(TextFiles.read(home.configToml()))
          : Json.object();
    } catch (JsonProcessingException e) {
      throw new BadInput(
          home.configToml()
              + " is not valid TOML: "
              + Json.describe(e, TextFiles.read(home.configToml())),
          e);
    }
  }

  private long lastSignedHeight() {
    return Files.exists(lastSignedFile())
        ? HomeFiles.readJson(lastSignedFile(), JsonNode.class).path("height").asLong()
        : 0;
  }

  /** Some editors add one, and CometBFT takes it for a syntax error. */
  static void removeByteOrderMark(Path file) {
    String text = TextFiles.read(file);
    if (file.toFile().length() != Utf8.encodedLength(text)) {
      HomeFiles.write(file, text);
    }
  }

  private Path lastSignedFile() {
    return home.data().resolve("priv_validator_state.json");
  }

  private Path nodeKeyFile() {
    return home.config().resolve("node_key.json");
  }

  private Path validatorKeyFile() {
    return home.config().resolve("priv_validator_key.json");
  }
}
