package org.vatchain.node.cometbft;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import com.google.common.base.Suppliers;
import com.google.common.base.Utf8;
import com.google.common.net.HostAndPort;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Supplier;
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

/** CometBFT's files in a node's home. It keeps {@code config.toml} as it first reads it. */
public final class CometHome {
  private final Home home;
  private final Supplier<JsonNode> settings;

  public CometHome(Home home) {
    this.home = home;
    settings = Suppliers.memoize(() -> readSettings(home.configToml()));
  }

  public Home home() {
    return home;
  }

  /** Makes whichever of the two keys is missing. An operator may have brought either. */
  public void createKeys() {
    if (!Files.exists(lastSignedFile()) && !(Files.exists(validatorKeyFile()) && hasLeftData())) {
      setLastSigned(SignRecord.NOTHING);
    }
    for (Path file : List.of(nodeKeyFile(), validatorKeyFile())) {
      if (HomeFiles.isLost(file)) {
        Directories.delete(file);
        CometKey.generate(file);
      }
    }
  }

  /** Writes both {@code config.toml} and {@code app.toml}, which must agree. */
  public void configure(CometConfig comet, AppConfig app) {
    app.write(home.appToml());
    HomeFiles.write(home.configToml(), comet.toToml(app));
  }

  /** Writes only whichever of the two is missing or empty. */
  public void mendSettings(CometConfig comet, AppConfig app) {
    if (HomeFiles.isLost(home.appToml())) {
      app.write(home.appToml());
    }
    if (HomeFiles.isLost(home.configToml())) {
      HomeFiles.write(home.configToml(), comet.toToml(AppConfig.read(home.appToml())));
    }
  }

  /** Whether CometBFT has stored or signed a block here. Until then its genesis may change. */
  public boolean hasStarted() {
    CometDatabases databases = databases();
    return databases.exist() && !(databases.holdNoBlock() && lastSignedHeight() == 0);
  }

  /** Whether it has run here, as far as a home that may have lost any of its files can tell. */
  public boolean hasLeftTraces() {
    return databases().all().stream().anyMatch(Files::exists)
        || Files.exists(writeAheadLog())
        || lastSigned().map(signed -> signed.height() > 0).orElse(Files.exists(home.configToml()));
  }

  /** The files of the keys that CometBFT uses. */
  public List<Path> keyFiles() {
    return remoteSigner().isPresent()
        ? List.of(nodeKeyFile())
        : List.of(nodeKeyFile(), validatorKeyFile());
  }

  public CometKey nodeKey() {
    return CometKey.read(nodeKeyFile());
  }

  /** Where CometBFT waits for a remote signer, if it has one. It then uses no key of the home's. */
  public Optional<String> remoteSigner() {
    return Optional.of(settings.get().path("priv_validator_laddr").asText())
        .filter(address -> !address.isEmpty());
  }

  public CometKey validatorKey() {
    return CometKey.read(validatorKeyFile());
  }

  /**
   * Nothing keeps a record of this, so the message must never be one that could pass for a vote.
   */
  public byte[] signAsValidator(byte[] message) {
    return CometKey.sign(validatorKeyFile(), message);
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
    HostAndPort address =
        AppConfig.address(settings.get().at("/rpc/laddr").asText("127.0.0.1:26657"));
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
    if (usesLevelDb()) {
      TxIndex.prune(databases());
    }
    // It insists on the record even when a remote signer keeps the true one.
    if (remoteSigner().isPresent() && lastSigned().isEmpty()) {
      setLastSigned(SignRecord.NOTHING);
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

  public CometDatabases databases() {
    return new CometDatabases(configured("db_dir", "data"));
  }

  /** Whether vatd can read the databases. The pinned CometBFT has no other kind. */
  public boolean usesLevelDb() {
    return settings.get().path("db_backend").asText("goleveldb").equals("goleveldb");
  }

  public Path writeAheadLog() {
    return home.root().resolve(settings.get().at("/consensus/wal_file").asText("data/cs.wal/wal"));
  }

  public boolean hasPeers() {
    JsonNode p2p = settings.get().path("p2p");
    return !(p2p.path("persistent_peers").asText() + p2p.path("seeds").asText()).isBlank();
  }

  public boolean joinsByStateSync() {
    return settings.get().at("/statesync/enable").asBoolean();
  }

  /** Nothing if the record is missing or damaged. */
  public Optional<SignRecord> lastSigned() {
    return SignRecord.read(lastSignedFile());
  }

  /** The node must be stopped. */
  public void setLastSigned(SignRecord signed) {
    signed.write(lastSignedFile());
  }

  public Path lastSignedFile() {
    return configured("priv_validator_state_file", "data/priv_validator_state.json");
  }

  /** A key that has run here may have signed, so nobody can assume that it has not. */
  private boolean hasLeftData() {
    return Files.exists(home.host()) || Files.exists(home.configToml());
  }

  /** A dev chain's home has none. */
  private static JsonNode readSettings(Path file) {
    try {
      return Files.exists(file) ? new TomlMapper().readTree(TextFiles.read(file)) : Json.object();
    } catch (JsonProcessingException e) {
      throw new BadInput(file + " is not valid TOML: " + Json.describe(e, TextFiles.read(file)), e);
    }
  }

  private long lastSignedHeight() {
    return lastSigned().map(SignRecord::height).orElse(0L);
  }

  /** Some editors add one, and CometBFT takes it for a syntax error. */
  static void removeByteOrderMark(Path file) {
    String text = TextFiles.read(file);
    if (file.toFile().length() != Utf8.encodedLength(text)) {
      HomeFiles.write(file, text);
    }
  }

  private Path nodeKeyFile() {
    return configured("node_key_file", "config/node_key.json");
  }

  private Path validatorKeyFile() {
    return configured("priv_validator_key_file", "config/priv_validator_key.json");
  }

  private Path configured(String key, String byDefault) {
    return home.root().resolve(settings.get().path(key).asText(byDefault));
  }
}
