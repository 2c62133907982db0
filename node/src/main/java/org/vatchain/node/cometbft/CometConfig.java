package org.vatchain.node.cometbft;

import com.google.common.net.HostAndPort;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.vatchain.app.config.AppConfig;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.kernel.api.KernelParams;

/**
 * What differs between one node's {@code config.toml} and another's.
 *
 * @param peers each as {@code ID@host:port}
 * @param blockTime the pause after each block, during which vats keep running
 * @param sharesHost whether its peers are on this machine too, as are the pages that may call it
 */
public record CometConfig(
    String moniker, HostAndPort p2p, List<String> peers, Duration blockTime, boolean sharesHost) {
  public static final String P2P_DEFAULT = "127.0.0.1:26656";

  private static final Pattern PEER = Pattern.compile("[0-9a-f]{40}@[^,\\s]+:[0-9]{1,5}");

  public CometConfig {
    checkPeers(peers);
  }

  public static void checkPeers(List<String> peers) {
    for (String peer : peers) {
      if (!PEER.matcher(peer).matches()) {
        throw new BadInput(
            "a peer is ID@host:port, with the ID from \"vatd comet show-node-id\", not "
                + Text.quote(peer));
      }
    }
  }

  /** How CometBFT must be told the application's address. Its gRPC client hangs on a scheme. */
  static String proxyApp(AppConfig app) {
    HostAndPort address = app.get(AppConfig.ABCI_ADDRESS);
    return switch (app.get(AppConfig.ABCI_TRANSPORT)) {
      case SOCKET -> "tcp://" + address;
      case GRPC -> address.toString();
    };
  }

  String toToml(AppConfig app) {
    return String.format(
        Locale.ROOT,
        """
        # CometBFT's settings. Any that is left out has CometBFT's default.
        moniker = %s
        log_level = "statesync:info,*:error"
        # Keep this key: through it, vatd has CometBFT log in JSON, and so notices when it halts.
        log_format = "plain"

        # While vatd supervises CometBFT, the [abci] table of app.toml overrides these two.
        abci = "%s"
        proxy_app = %s

        [rpc]
        laddr = %s
        # Origins whose web pages may read the RPC's answers, such as ["*"].
        cors_allowed_origins = %s

        [p2p]
        # "tcp://0.0.0.0:26656" lets other machines connect.
        laddr = %s
        # Nodes to stay connected to, as "ID@host:port,ID@host:port".
        persistent_peers = %s
        # Whether to learn of further peers from these.
        pex = %s
        allow_duplicate_ip = %s
        # false accepts private addresses from peers.
        addr_book_strict = false
        # A vote waits this long for company before it is sent.
        flush_throttle_timeout = "10ms"
        # Bytes a second, for each peer. CometBFT's 5 MB would set the pace of a state sync.
        send_rate = 50000000
        recv_rate = 50000000

        [mempool]
        # Five times the chain's inbound_max, so that a flood leaves room for a higher bid.
        size = %d
        cache_size = 50000

        [consensus]
        # The pause after each block. Vats keep running through it.
        timeout_commit = "%dms"
        # How long to wait for a proposer that may be down.
        timeout_propose = "%dms"
        peer_gossip_sleep_duration = "25ms"
        """,
        Json.string(moniker),
        app.get(AppConfig.ABCI_TRANSPORT),
        Json.string(proxyApp(app)),
        Json.string("tcp://" + app.get(AppConfig.COMETBFT_RPC).getAuthority()),
        sharesHost ? "[\"http://localhost:*\", \"http://127.0.0.1:*\"]" : "[]",
        Json.string("tcp://" + p2p),
        Json.string(String.join(",", peers)),
        !sharesHost,
        // On loopback every peer has the same address.
        sharesHost || p2p.getHost().matches("localhost|127\\..*|::1"),
        5 * KernelParams.DEFAULT.inboundMax(),
        blockTime.toMillis(),
        Math.max(1000, 3 * blockTime.toMillis()));
  }
}
