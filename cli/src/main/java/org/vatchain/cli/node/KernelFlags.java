package org.vatchain.cli.node;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.Addresses;
import org.vatchain.app.config.AppConfig;
import org.vatchain.kernel.KernelOptions;
import picocli.CommandLine.Option;

/** The options that say where and how vats run. None of them changes a hash. */
final class KernelFlags {
  @Option(names = "--serial", description = "Run one delivery at a time and none ahead.")
  private boolean serial;

  @Option(names = "--threads", paramLabel = "N", description = "How many vats run at once.")
  private @Nullable Long threads;

  @Option(names = "--vats-online", paramLabel = "N", description = "How many vats stay loaded.")
  private @Nullable Long vatsOnline;

  @Option(
      names = "--workers",
      paramLabel = "ADDR,...",
      description = "Run vats on these hosts, each a \"vatd worker\".")
  private @Nullable String workers;

  @Option(
      names = "--worker-tls",
      paramLabel = "DIR",
      description = "The node's certificates, for workers that are not on loopback.")
  private @Nullable Path workerTls;

  /** For a kernel that has no node around it. */
  KernelOptions options() {
    return applyTo(AppConfig.DEFAULT).kernelOptions();
  }

  AppConfig applyTo(AppConfig config) {
    config = serial ? config.with(AppConfig.SERIAL, true) : config;
    if (workers != null) {
      config = config.with(AppConfig.WORKERS, Addresses.parse(workers));
    }
    if (workerTls != null) {
      config = config.with(AppConfig.WORKER_TLS, workerTls.toAbsolutePath().toString());
    }
    config = SettingOptions.override(config, AppConfig.THREADS, threads);
    return SettingOptions.override(config, AppConfig.VATS_ONLINE_MAX, vatsOnline);
  }
}
