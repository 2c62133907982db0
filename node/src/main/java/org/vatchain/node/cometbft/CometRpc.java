package org.vatchain.node.cometbft;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.ByteStreams;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;

/**
 * CometBFT's own HTTP interface. A node that does not answer is a {@link LocalFault}. Short
 * commands use this, so it does without the client of {@link CometConsensus}, which starts slowly.
 */
public final class CometRpc {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final long RESPONSE_BYTES_MAX = 64 << 20;
  private static final int GENESIS_CHUNKS_MAX = 64;

  /** Where a node stands. Hashes here are in upper-case hex, as CometBFT writes them. */
  public record Status(
      String chainId,
      String nodeId,
      long earliestHeight,
      long height,
      boolean catchingUp,
      long votingPower) {}

  /** A block's identity, and the app hash after the block before it. */
  public record Header(long height, String blockHash, String appHash, Instant time) {}

  private final URI url;

  public CometRpc(String url) {
    try {
      this.url = new URI(url.endsWith("/") ? url : url + "/");
    } catch (URISyntaxException e) {
      throw notAnAddress(url);
    }
    if (!url.matches("https?://.+") || this.url.getHost() == null) {
      throw notAnAddress(url);
    }
  }

  public Status status() {
    JsonNode status = get("status");
    return new Status(
        status.at("/node_info/network").asText(),
        status.at("/node_info/id").asText(),
        status.at("/sync_info/earliest_block_height").asLong(),
        status.at("/sync_info/latest_block_height").asLong(),
        status.at("/sync_info/catching_up").asBoolean(),
        status.at("/validator_info/voting_power").asLong());
  }

  public Header header(long height) {
    JsonNode signed = get("commit?height=" + height).path("signed_header");
    return new Header(
        signed.at("/header/height").asLong(),
        signed.at("/commit/block_id/hash").asText(),
        signed.at("/header/app_hash").asText(),
        time(signed.at("/header/time").asText()));
  }

  private Instant time(String text) {
    try {
      return Instant.parse(text);
    } catch (DateTimeParseException e) {
      throw new LocalFault("CometBFT at " + url + " gave a block with no time", e);
    }
  }

  /** The genesis document, which CometBFT serves in chunks of 16 MiB. */
  public byte[] genesis() {
    ByteArrayOutputStream genesis = new ByteArrayOutputStream();
    for (int index = 0; index < GENESIS_CHUNKS_MAX; index++) {
      JsonNode chunk = get("genesis_chunked?chunk=" + index);
      genesis.writeBytes(Base64.getMimeDecoder().decode(chunk.path("data").asText()));
      if (index + 1 >= chunk.path("total").asInt()) {
        return genesis.toByteArray();
      }
    }
    throw new BadInput("the genesis at " + url + " has over " + GENESIS_CHUNKS_MAX + " chunks");
  }

  /** The result of any method, written with its parameters as in {@code block?height=5}. */
  public JsonNode get(String request) {
    JsonNode reply;
    try {
      var connection = (HttpURLConnection) url.resolve(request).toURL().openConnection();
      connection.setConnectTimeout((int) TIMEOUT.toMillis());
      connection.setReadTimeout((int) TIMEOUT.toMillis());
      boolean failed = connection.getResponseCode() >= 400;
      try (InputStream body = failed ? connection.getErrorStream() : connection.getInputStream()) {
        reply =
            body == null
                ? JSON.missingNode()
                : JSON.readTree(ByteStreams.limit(body, RESPONSE_BYTES_MAX));
      }
    } catch (IOException e) {
      throw new LocalFault("no CometBFT answers at " + url, e);
    }
    if (!reply.has("result")) {
      throw new LocalFault(
          "CometBFT at %s refused %s: %s"
              .formatted(url, request, reply.at("/error/data").asText()));
    }
    return reply.path("result");
  }

  private static BadInput notAnAddress(String url) {
    return new BadInput("an RPC address is a URL such as http://127.0.0.1:26657, not " + url);
  }
}
