package org.vatchain.cli.node;

import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.AppConfig;
import org.vatchain.kernel.KernelOptions;
import picocli.CommandLine.Option;

/** The options that say how vats use this machine. None of them changes a hash. */
final class KernelFlags {
  @Option(names = "--serial", description = "Run one delivery at a time and none ahead.")
  private boolean serial;

  @Option(names = "--threads", paramLabel = "N", description = "How many vats run at once.")
  private @Nullable Long threads;

  @Option(names = "--vats-online", paramLabel = "N", description = "How many vats stay loaded.")
  private @Nullable Long vatsOnline;

  /** For a kernel that has no node around it. */
  KernelOptions options() {
    return applyTo(AppConfig.DEFAULT).kernelOptions();
  }

  AppConfig applyTo(AppConfig config) {
    config = serial ? config.with(AppConfig.SERIAL, true) : config;
    config = SettingOptions.override(config, AppConfig.THREADS, threads);
    return SettingOptions.override(config, AppConfig.VATS_ONLINE_MAX, vatsOnline);
  }
}
