package org.vatchain.cli.node;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.AppConfig;
import org.vatchain.cdp.BadInput;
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

  /** The node would refuse a busy port too, but knows its address only as a key of app.toml. */
  static void requireFreePorts(AppConfig config) {
    requireFree(config.get(AppConfig.GRPC_ADDRESS), "--grpc-address");
    if (config.get(AppConfig.API_ENABLE)) {
      requireFree(config.get(AppConfig.API_ADDRESS), "--api-address");
    }
  }

  static void requireFree(HostAndPort address, String option) {
    try {
      new ServerSocket(address.getPort(), 1, InetAddress.getByName(address.getHost())).close();
    } catch (IOException e) {
      throw new BadInput(
          "cannot listen on %s: %s; choose another with %s"
              .formatted(address, e.getMessage(), option),
          e);
    }
  }
}
