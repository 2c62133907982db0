package org.vatchain.cli.node;

import com.google.common.net.HostAndPort;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Setting;
import org.vatchain.app.config.Transport;
import org.vatchain.cosmos.coins.GasPrices;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that stand for keys of {@code app.toml}: init writes them, and start overrides. */
final class SettingOptions {
  @Option(names = "--abci", paramLabel = "socket|grpc", description = "How CometBFT reaches vatd.")
  private @Nullable Transport transport;

  @Option(names = "--abci-address", paramLabel = "ADDR", description = "Where it does.")
  private @Nullable HostAndPort abci;

  @Option(
      names = "--minimum-gas-prices",
      paramLabel = "PRICE",
      description = "The least that the mempool takes, such as 0.01ubld.")
  private @Nullable GasPrices gasPrices;

  @Option(
      names = "--snapshot-interval",
      paramLabel = "K",
      description = "Take a state-sync snapshot every K blocks; 0 takes none.")
  private @Nullable Long snapshotInterval;

  @Option(
      names = "--min-retain-blocks",
      paramLabel = "N",
      description = "Have CometBFT keep the latest N blocks; 0 keeps them all.")
  private @Nullable Long minRetainBlocks;

  @Option(names = "--halt-height", paramLabel = "H", description = "Commit block H, and stop.")
  private @Nullable Long haltHeight;

  @Option(
      names = "--monitor-address",
      paramLabel = "ADDR",
      description = "Where the dashboard, metrics and consoles are, such as 127.0.0.1:1322.")
  private @Nullable HostAndPort monitor;

  @Mixin private ApiFlags api;
  @Mixin private KernelFlags kernel;

  AppConfig applyTo(AppConfig config) {
    config = override(config, AppConfig.ABCI_TRANSPORT, transport);
    config = override(config, AppConfig.ABCI_ADDRESS, abci);
    config = override(config, AppConfig.MINIMUM_GAS_PRICES, gasPrices);
    config = override(config, AppConfig.SNAPSHOT_INTERVAL, snapshotInterval);
    config = override(config, AppConfig.MIN_RETAIN_BLOCKS, minRetainBlocks);
    config = override(config, AppConfig.HALT_HEIGHT, haltHeight);
    config = override(config, AppConfig.MONITOR_ADDRESS, Objects.toString(monitor, null));
    return kernel.applyTo(api.applyTo(config));
  }

  static <T> AppConfig override(AppConfig config, Setting<T> setting, @Nullable T given) {
    return given == null ? config : config.with(setting, given);
  }
}
