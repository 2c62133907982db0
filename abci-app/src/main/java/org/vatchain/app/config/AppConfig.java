package org.vatchain.app.config;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.coins.GasPrices;
import org.vatchain.kernel.KernelOptions;
import org.vatchain.remote.placement.RemoteOptions;
import org.vatchain.worker.MemoryLimits;

/** The settings of app.toml. Immutable: {@link #with} gives a changed copy. */
public final class AppConfig {
  public static final Setting<GasPrices> MINIMUM_GAS_PRICES =
      Setting.text(
          "minimum-gas-prices",
          "0.01ubld",
          GasPrices::parse,
          "This node's mempool refuses a transaction that pays less for its gas.");
  public static final Setting<Long> HALT_HEIGHT =
      Setting.number(
          "halt-height", 0, 0, Long.MAX_VALUE, "Commit this block and then stop. 0 never stops.");
  public static final Setting<Long> UPGRADE_HEIGHT =
      Setting.number(
          "upgrade-height",
          0,
          0,
          Long.MAX_VALUE,
          "The block in which an earlier release's state is migrated, if no plan names it. All nodes must agree.");
  public static final Setting<HeightList> SKIPPED_UPGRADES =
      Setting.text(
          "unsafe-skip-upgrades",
          "",
          HeightList::parse,
          "Heights at which a plan is dropped, as \"100,200\". All nodes must agree.");

  /** At a block a second, this outlasts evidence (2 days) and a light client's trust (7 days). */
  public static final Setting<Long> MIN_RETAIN_BLOCKS =
      Setting.number(
          "min-retain-blocks",
          1_000_000,
          0,
          Long.MAX_VALUE,
          "How many of the latest blocks CometBFT keeps, and indexes, at least. 0 keeps them all.");

  public static final Setting<Long> MIN_FREE_DISK =
      Setting.number(
          "min-free-disk-mib",
          256,
          0,
          1 << 30,
          "The node stops with less room than this, and warns with less than ten times as much.");
  public static final Setting<Transport> ABCI_TRANSPORT =
      Setting.text(
          "abci.transport",
          "socket",
          AppConfig::transport,
          "\"socket\" or \"grpc\". It must match abci in config.toml.");
  public static final Setting<HostAndPort> ABCI_ADDRESS =
      Setting.text(
          "abci.address",
          "127.0.0.1:26658",
          AppConfig::address,
          "Where CometBFT connects. Whoever reaches it controls the node, so keep it private.");
  public static final Setting<URI> COMETBFT_RPC =
      Setting.text(
          "cometbft.rpc",
          "http://127.0.0.1:26657",
          AppConfig::url,
          "CometBFT's RPC, through which gRPC and REST send transactions and read blocks.");
  public static final Setting<HostAndPort> GRPC_ADDRESS =
      Setting.text(
          "grpc.address", "127.0.0.1:9090", AppConfig::address, "Where clients reach gRPC.");
  public static final Setting<Boolean> API_ENABLE =
      Setting.flag("api.enable", true, "Whether to serve REST.");
  public static final Setting<HostAndPort> API_ADDRESS =
      Setting.text(
          "api.address", "127.0.0.1:1317", AppConfig::address, "Where clients reach REST.");
  public static final Setting<Boolean> API_CORS =
      Setting.flag("api.cors", false, "Whether web pages of any origin may read REST's answers.");
  public static final Setting<String> MONITOR_ADDRESS =
      Setting.text(
          "monitor.address",
          "",
          text -> text.isEmpty() ? text : address(text).toString(),
          "Where the dashboard, metrics and consoles are. Empty is loopback, five ports above REST, if that is on.");
  public static final Setting<Long> KEEP_HEIGHTS =
      Setting.number(
          "pruning.keep-heights",
          1000,
          0,
          Long.MAX_VALUE,
          "How many of the latest heights can be queried. 0 keeps them all.");
  public static final Setting<Boolean> SERIAL =
      Setting.flag(
          "swingset.serial",
          false,
          "Run one delivery at a time, and none ahead: the reference mode.");
  public static final Setting<Long> THREADS =
      Setting.number(
          "swingset.threads", 0, 0, 1024, "How many vats run at once. 0 uses every core.");
  public static final Setting<Long> VATS_ONLINE_MAX =
      Setting.number(
          "swingset.max-vats-online", 100, 1, 100_000, "How many vats stay loaded in memory.");
  public static final Setting<Long> STEP_MEMORY =
      Setting.number(
          "swingset.step-memory-mib",
          0,
          0,
          1 << 30,
          "The Java heap for deliveries that are not yet committed. 0 is a quarter of it.");
  public static final Setting<Long> ENGINE_MEMORY =
      Setting.number(
          "swingset.engine-memory-mib",
          0,
          0,
          1 << 30,
          "The memory for loaded JavaScript vats. 0 is half of what the Java heap leaves.");
  public static final Setting<Addresses> WORKERS =
      Setting.text(
          "swingset.workers",
          "",
          Addresses::parse,
          "The remote workers to run vats on, as \"host:port,host:port\". Empty keeps the last ones.");
  public static final Setting<String> WORKER_TLS =
      Setting.text(
          "swingset.worker-tls",
          "",
          AppConfig::absolutePathOrNone,
          "The directory of the certificates that this node shows its workers.");
  public static final Setting<Boolean> DELIVERY_LOG =
      Setting.flag(
          "swingset.delivery-log",
          false,
          "Whether to write each delivery to data/deliveries.jsonl.");
  public static final Setting<Long> READ_COMPUTRONS =
      Setting.number(
          "reads.max-computrons",
          100_000_000,
          1_000_000,
          2_000_000_000,
          "The meter's limit for a free read.");
  public static final Setting<Long> READS_AT_ONCE =
      Setting.number(
          "reads.max-running",
          0,
          0,
          256,
          "How many reads and simulations run a copy of a vat at once. 0 is half the cores, and at least 2.");
  public static final Setting<Long> COPIES_MAX =
      Setting.number(
          "reads.max-copies",
          MemoryLimits.Copies.DEFAULT.countMax(),
          1,
          100_000,
          "How many copies of vats stay loaded between reads.");
  public static final Setting<Long> COPY_MEMORY =
      Setting.number(
          "reads.copy-memory-mib",
          MemoryLimits.Copies.DEFAULT.bytesMax() >> 20,
          0,
          1 << 30,
          "The memory for those copies. One that is larger is loaded for each read.");
  public static final Setting<Long> SNAPSHOT_INTERVAL =
      Setting.number(
          "state-sync.snapshot-interval",
          1000,
          0,
          Long.MAX_VALUE,
          "Take a snapshot every so many blocks. 0 takes none.");
  public static final Setting<Long> SNAPSHOT_KEEP_RECENT =
      Setting.number("state-sync.snapshot-keep-recent", 2, 1, 1000, "How many snapshots to keep.");

  private static final String FORMER_RETAIN_KEY = "pruning.keep-blocks";

  /** In the order of the file. */
  private static final ImmutableMap<String, Setting<?>> SETTINGS =
      Maps.uniqueIndex(
          List.<Setting<?>>of(
              MINIMUM_GAS_PRICES,
              HALT_HEIGHT,
              UPGRADE_HEIGHT,
              SKIPPED_UPGRADES,
              MIN_RETAIN_BLOCKS,
              MIN_FREE_DISK,
              ABCI_TRANSPORT,
              ABCI_ADDRESS,
              COMETBFT_RPC,
              GRPC_ADDRESS,
              API_ENABLE,
              API_ADDRESS,
              API_CORS,
              MONITOR_ADDRESS,
              KEEP_HEIGHTS,
              SERIAL,
              THREADS,
              VATS_ONLINE_MAX,
              STEP_MEMORY,
              ENGINE_MEMORY,
              WORKERS,
              WORKER_TLS,
              DELIVERY_LOG,
              READ_COMPUTRONS,
              READS_AT_ONCE,
              COPIES_MAX,
              COPY_MEMORY,
              SNAPSHOT_INTERVAL,
              SNAPSHOT_KEEP_RECENT),
          Setting::key);

  public static final AppConfig DEFAULT = new AppConfig(ImmutableMap.of());

  /** The defaults, with the gas price in a chain's own coin. */
  public static AppConfig defaultsIn(String denom) {
    BigDecimal price = MINIMUM_GAS_PRICES.byDefault().prices().values().iterator().next();
    return DEFAULT.with(MINIMUM_GAS_PRICES, new GasPrices(ImmutableSortedMap.of(denom, price)));
  }

  private final ImmutableMap<String, Object> values;

  private AppConfig(ImmutableMap<String, Object> values) {
    this.values = values;
  }

  /** Reads app.toml. A key that it leaves out has its default. */
  public static AppConfig read(Path file) {
    String text = TextFiles.read(file);
    try {
      return DEFAULT.withTable("", new TomlMapper().readTree(text));
    } catch (JsonProcessingException e) {
      throw new BadInput(file + " is not valid TOML: " + Json.describe(e, text), e);
    } catch (BadInput e) {
      throw new BadInput(file + ": " + e.getMessage(), e);
    }
  }

  /** Writes every setting, each under a comment. */
  public void write(Path file) {
    StringBuilder toml =
        new StringBuilder(
            "# The settings of this vatd. Only the two about upgrades affect a hash.\n");
    String table = "";
    for (Setting<?> setting : SETTINGS.values()) {
      toml.append('\n');
      if (!setting.table().equals(table)) {
        table = setting.table();
        toml.append('[').append(table).append("]\n");
      }
      toml.append("# ").append(setting.comment()).append('\n');
      toml.append(setting.name()).append(" = ").append(written(get(setting))).append('\n');
    }
    try {
      Directories.create(requireNonNull(file.toAbsolutePath().getParent()));
      Files.writeString(file, toml);
    } catch (IOException e) {
      throw new LocalFault("cannot write " + file, e);
    }
  }

  @SuppressWarnings("unchecked") // Only a setting's own reader makes its value.
  public <T> T get(Setting<T> setting) {
    return (T) values.getOrDefault(setting.key(), setting.byDefault());
  }

  /** A copy with one value changed, and checked as if the file held it. */
  public <T> AppConfig with(Setting<T> setting, T value) {
    return withNode(setting, Json.parse(setting.key(), written(value)));
  }

  /** Where the monitor listens, if it does. */
  public Optional<HostAndPort> monitorAddress() {
    if (!get(MONITOR_ADDRESS).isEmpty()) {
      return Optional.of(address(get(MONITOR_ADDRESS)));
    }
    return get(API_ENABLE)
        ? Optional.of(monitorBeside(get(API_ADDRESS).getPort()))
        : Optional.empty();
  }

  /** At five above, nodes of one machine whose ports are 1, 10 or 100 apart do not collide. */
  public static HostAndPort monitorBeside(int restPort) {
    int port = restPort + 5;
    return HostAndPort.fromParts("127.0.0.1", restPort == 0 || port > 65535 ? 0 : port);
  }

  /** How the kernel is to use this machine. */
  public KernelOptions kernelOptions() {
    int threads = get(THREADS).intValue();
    KernelOptions options =
        get(SERIAL)
            ? KernelOptions.serial()
            : threads == 0 ? KernelOptions.parallel() : KernelOptions.parallel(threads);
    Path tls = get(WORKER_TLS).isEmpty() ? null : Path.of(get(WORKER_TLS));
    return options
        .withVatsOnlineMax(get(VATS_ONLINE_MAX).intValue())
        .withMemory(memoryLimits())
        .withRemote(new RemoteOptions(get(WORKERS).list(), tls, false));
  }

  public MemoryLimits memoryLimits() {
    MemoryLimits derived = MemoryLimits.ofThisMachine();
    return new MemoryLimits(
        get(STEP_MEMORY) == 0 ? derived.stepBytesMax() : get(STEP_MEMORY) << 20,
        get(ENGINE_MEMORY) == 0 ? derived.engineBytesMax() : get(ENGINE_MEMORY) << 20,
        new MemoryLimits.Copies(get(COPIES_MAX).intValue(), get(COPY_MEMORY) << 20));
  }

  public int readsAtOnce() {
    int given = get(READS_AT_ONCE).intValue();
    return given == 0 ? Math.max(2, Runtime.getRuntime().availableProcessors() / 2) : given;
  }

  /** Reads {@code host:port}, with or without {@code tcp://}. Port 0 lets the system choose. */
  public static HostAndPort address(String text) {
    try {
      HostAndPort address = HostAndPort.fromString(text.replaceFirst("^tcp://", ""));
      checkArgument(address.hasPort() && !address.getHost().isEmpty());
      return address;
    } catch (IllegalArgumentException e) {
      throw new BadInput("expected host:port, such as 127.0.0.1:9090, not " + Text.quote(text), e);
    }
  }

  private AppConfig withTable(String prefix, JsonNode table) {
    AppConfig config = this;
    for (Map.Entry<String, JsonNode> entry : table.properties()) {
      String key = prefix + entry.getKey();
      Setting<?> setting = key.equals(FORMER_RETAIN_KEY) ? MIN_RETAIN_BLOCKS : SETTINGS.get(key);
      if (key.equals(FORMER_RETAIN_KEY) && config.values.containsKey(MIN_RETAIN_BLOCKS.key())) {
        throw new BadInput(key + " is the former name of min-retain-blocks; delete one of the two");
      } else if (setting != null) {
        config = config.withNode(setting, entry.getValue());
      } else if (entry.getValue().isObject()) {
        config = config.withTable(key + ".", entry.getValue());
      } else if (key.equals("pruning") || key.startsWith("pruning-")) {
        throw new BadInput(
            key + " is the Cosmos SDK's setting; here, set keep-heights under [pruning]");
      } else {
        throw new BadInput(Text.unknownKey(key, SETTINGS.keySet()));
      }
    }
    return config;
  }

  private AppConfig withNode(Setting<?> setting, JsonNode node) {
    try {
      return new AppConfig(
          ImmutableMap.<String, Object>builder()
              .putAll(values)
              .put(setting.key(), setting.reader().apply(node))
              .buildKeepingLast());
    } catch (BadInput e) {
      throw new BadInput(setting.key() + ": " + e.getMessage(), e);
    }
  }

  private static String written(Object value) {
    boolean bare = value instanceof Long || value instanceof Boolean;
    return bare ? value.toString() : Json.string(value.toString());
  }

  private static Transport transport(String text) {
    return switch (Ascii.toLowerCase(text)) {
      case "socket" -> Transport.SOCKET;
      case "grpc" -> Transport.GRPC;
      default -> throw new BadInput("expected \"socket\" or \"grpc\", not " + Text.quote(text));
    };
  }

  private static String absolutePathOrNone(String text) {
    if (!text.isEmpty() && (!text.startsWith("/") || text.contains("\0"))) {
      throw new BadInput("expected a path that begins with /, not " + Text.quote(text));
    }
    return text;
  }

  private static URI url(String text) {
    try {
      URI url = URI.create(text.replaceFirst("^tcp://", "http://"));
      checkArgument(url.getHost() != null && String.valueOf(url.getScheme()).matches("https?"));
      return url;
    } catch (IllegalArgumentException e) {
      throw new BadInput(
          "expected a URL, such as http://127.0.0.1:26657, not " + Text.quote(text), e);
    }
  }
}
