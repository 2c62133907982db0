package org.vatchain.cli.node;

import com.google.common.net.HostAndPort;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.AppConfig;
import picocli.CommandLine.Option;

/** The options that say where a node serves its clients. */
final class ApiFlags {
  @Option(
      names = "--grpc-address",
      paramLabel = "ADDR",
      description = "Where clients reach gRPC, such as 127.0.0.1:9090.")
  private @Nullable HostAndPort grpc;

  @Option(
      names = "--api-address",
      paramLabel = "ADDR",
      description = "Where clients reach REST, such as 127.0.0.1:1317.")
  private @Nullable HostAndPort api;

  AppConfig applyTo(AppConfig config) {
    config = SettingOptions.override(config, AppConfig.GRPC_ADDRESS, grpc);
    return SettingOptions.override(config, AppConfig.API_ADDRESS, api);
  }
}
