package org.vatchain.node.cometbft;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import com.google.common.net.HostAndPort;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.light.CometBytes;
import org.vatchain.cosmos.light.SignedBlock;
import org.vatchain.proto.comet.Header;

/**
 * The chain that a node joins by state sync: whom its light client asks, and the one block that it
 * trusts. Asking the servers here only finds mistakes early; the light client does the verifying.
 *
 * @param servers the URLs of CometBFT's RPC on nodes of that chain
 */
public record SyncSource(List<String> servers, long trustHeight, Hash trustHash) {
  /** Well within the trust period, so that the node need not be started at once. */
  private static final Duration TRUSTED_AGE_MAX = Duration.ofDays(3);

  public SyncSource {
    if (trustHeight < 1) {
      throw new BadInput("the trusted height is 1 or more, not " + trustHeight);
    }
  }

  /**
   * Takes on faith an old block that every server has. The light client reaches a later block in a
   * few requests, but an earlier one only header by header, which CometBFT does not wait for.
   */
  public static SyncSource trustingServers(List<String> servers) {
    List<CometRpc.Status> statuses =
        servers.stream().map(server -> new CometRpc(server).status()).toList();
    long latest = statuses.stream().mapToLong(CometRpc.Status::height).min().orElseThrow();
    long earliest =
        statuses.stream().mapToLong(CometRpc.Status::earliestHeight).max().orElseThrow();
    if (latest == 0) {
      throw new BadInput("one of " + servers + " has no block yet");
    } else if (earliest > latest) {
      throw new BadInput(servers + " have no block in common");
    }
    CometRpc rpc = new CometRpc(servers.get(0));
    Instant oldest = rpc.header(latest).time().minus(TRUSTED_AGE_MAX);
    // A server that prunes will soon have lost its earliest blocks.
    long back = earliest > 1 ? (latest - earliest) * 9 / 10 : latest - 1;
    while (back > 0 && rpc.header(latest - back).time().isBefore(oldest)) {
      back /= 2;
    }
    return new SyncSource(
        servers, latest - back, Text.parseHash(rpc.header(latest - back).blockHash()));
  }

  /**
   * The same trust, in a block that is no later than the servers' snapshots. Each header has the
   * hash of the one before, and a request here fetches twenty where CometBFT makes two for each.
   */
  public SyncSource beforeSnapshots(long interval) {
    CometRpc rpc = new CometRpc(servers.get(0));
    long target =
        Math.max(
            trustingServers(servers).trustHeight,
            rpc.status().height() - LongMath.saturatedMultiply(2, interval));
    SyncSource trusted = this;
    while (trusted.trustHeight > target) {
      String range = "minHeight=%s&maxHeight=%s".formatted(target + 1, trusted.trustHeight);
      JsonNode newestFirst = rpc.get("blockchain?" + range).path("block_metas");
      if (newestFirst.isEmpty()) {
        throw new BadInput(servers.get(0) + " gives no header of block " + trusted.trustHeight);
      }
      for (JsonNode block : newestFirst) {
        trusted = trusted.parent(block.path("header"));
      }
    }
    return trusted;
  }

  /** The text of the genesis, on which every server must agree, as on the trusted block. */
  public String fetchGenesis() {
    String genesis = genesisOf(servers.get(0));
    for (String other : servers.subList(1, servers.size())) {
      if (!Json.parse(other, genesisOf(other)).equals(Json.parse(servers.get(0), genesis))) {
        throw new BadInput(servers.get(0) + " and " + other + " give different genesis files");
      }
    }
    return genesis;
  }

  /** The servers as peers: each at its RPC's host, on the port that it says peers connect to. */
  public List<String> fetchPeers() {
    return servers.stream().distinct().map(SyncSource::peerAt).toList();
  }

  /** The trusted block itself, from which the home's queries verify later ones. */
  public SignedBlock fetchTrusted() {
    String server = servers.get(0);
    SignedBlock block =
        SignedBlock.fromProto(new CometConsensus(URI.create(server)).lightBlock(trustHeight));
    requireTrusted(server, Text.hex(block.hash()));
    return block;
  }

  /** Adds the {@code [statesync]} table to a new {@code config.toml}. */
  public void configure(Home home) {
    HomeFiles.write(home.configToml(), TextFiles.read(home.configToml()) + toToml());
  }

  private SyncSource parent(JsonNode json) {
    Header header;
    try {
      header = CometJson.header(json);
    } catch (IllegalArgumentException | DateTimeParseException e) {
      throw new BadInput(servers.get(0) + " gives a malformed header of block " + trustHeight, e);
    }
    requireTrusted(servers.get(0), Text.hex(CometBytes.hashOf(header)));
    Hash before = new Hash(Bytes.wrap(header.getLastBlockId().getHash().toByteArray()));
    return new SyncSource(servers, trustHeight - 1, before);
  }

  private String genesisOf(String server) {
    CometRpc rpc = new CometRpc(server);
    requireTrusted(server, rpc.header(trustHeight).blockHash());
    return new String(rpc.genesis(), UTF_8);
  }

  private void requireTrusted(String server, String found) {
    if (!found.equals(Text.hex(trustHash))) {
      throw new BadInput(
          "block %s at %s has the hash %s, not the trusted %s"
              .formatted(trustHeight, server, Text.quote(found), Text.hex(trustHash)));
    }
  }

  private static String peerAt(String server) {
    JsonNode node = new CometRpc(server).get("status").path("node_info");
    int port = AppConfig.address(node.path("listen_addr").asText()).getPort();
    return node.path("id").asText()
        + "@"
        + HostAndPort.fromParts(URI.create(server).getHost(), port);
  }

  private String toToml() {
    // CometBFT insists on two servers, and takes the same one twice.
    List<String> listed = servers.size() > 1 ? servers : List.of(servers.get(0), servers.get(0));
    return String.format(
        Locale.ROOT,
        """

        # Used only until the node has its first block.
        [statesync]
        enable = true
        rpc_servers = %s
        trust_height = %d
        trust_hash = "%s"
        # The trusted block must be younger than this.
        trust_period = "168h"
        discovery_time = "5s"
        """,
        Json.string(String.join(",", Lists.transform(listed, SyncSource::withPort))),
        trustHeight,
        Text.hex(trustHash));
  }

  /** CometBFT's client dials no default port. */
  private static String withPort(String server) {
    URI url = URI.create(server);
    String authority = "//" + url.getRawAuthority();
    String port = url.getScheme().equals("https") ? ":443" : ":80";
    return url.getPort() >= 0 ? server : server.replace(authority, authority + port);
  }
}
