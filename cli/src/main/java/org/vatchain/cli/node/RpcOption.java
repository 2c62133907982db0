package org.vatchain.cli.node;

import static java.util.Objects.requireNonNullElse;

import com.google.common.net.HostAndPort;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.BadInput;
import picocli.CommandLine.Option;

/** Where the dev chain serves CometBFT's RPC. */
final class RpcOption {
  private static final Logger log = LoggerFactory.getLogger(RpcOption.class);
  private static final HostAndPort USUAL = HostAndPort.fromParts("127.0.0.1", 26657);

  @Option(
      names = "--rpc-address",
      paramLabel = "ADDR",
      description = "Where CosmJS and wallets reach CometBFT's RPC (default: 127.0.0.1:26657).")
  private @Nullable HostAndPort given;

  /** Unless it was asked for, the usual port is not worth failing for: a testnet may have it. */
  HostAndPort address() {
    HostAndPort wanted = requireNonNullElse(given, USUAL);
    try {
      ApiFlags.requireFree(wanted, "--rpc-address");
      return wanted;
    } catch (BadInput taken) {
      if (given != null) {
        throw taken;
      }
      log.warn("{} is in use, so the RPC is on another port", USUAL);
      return HostAndPort.fromParts(USUAL.getHost(), 0);
    }
  }
}
