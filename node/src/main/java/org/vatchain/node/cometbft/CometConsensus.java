package org.vatchain.node.cometbft;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.Suppliers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import io.grpc.Status;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.vatchain.app.query.Consensus;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.light.Voters;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.proto.abci.ResponseCheckTx;
import org.vatchain.proto.blocks.GetBlockResponse;
import org.vatchain.proto.blocks.GetValidatorSetResponse;
import org.vatchain.proto.comet.DefaultNodeInfo;
import org.vatchain.proto.comet.LightBlock;
import org.vatchain.proto.comet.SignedHeader;
import org.vatchain.proto.comet.ValidatorSet;

/** CometBFT, through its JSON-RPC. */
public final class CometConsensus implements Consensus {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final int VALIDATORS_PER_PAGE = 100;

  /** Above the largest block. A page of a search could be a hundred of the largest transactions. */
  private static final int ANSWER_BYTES_MAX = 8 << 20;

  private final URI url;
  private final Supplier<HttpClient> http =
      Suppliers.memoize(
          () ->
              HttpClient.newBuilder()
                  .version(HttpClient.Version.HTTP_1_1)
                  .connectTimeout(TIMEOUT)
                  .build());

  public CometConsensus(URI url) {
    this.url = url;
  }

  @Override
  public ResponseCheckTx broadcast(ByteString tx) {
    ResponseCheckTx.Builder verdict = ResponseCheckTx.newBuilder();
    try {
      JsonNode result = call("broadcast_tx_sync", Json.object().put("tx", tx.toByteArray()));
      return verdict
          .setCode(result.path("code").asInt())
          .setCodespace(result.path("codespace").asText())
          .setLog(result.path("log").asText())
          .build();
    } catch (BadInput refused) {
      String log = String.valueOf(refused.getMessage());
      ErrorCode code = mempoolError(Ascii.toLowerCase(log)).orElseThrow(() -> refused);
      return verdict
          .setCode(code.number())
          .setCodespace(code.codespace())
          .setLog(code.because(log).log())
          .build();
    }
  }

  @Override
  public Optional<Included> find(Hash tx) {
    try {
      return Optional.of(
          CometJson.included(
              call("tx", Json.object().put("hash", tx.bytes().array())), this::timeOf));
    } catch (BadInput refused) {
      if (String.valueOf(refused.getMessage()).contains("not found")) {
        return Optional.empty();
      }
      throw refused;
    }
  }

  @Override
  public Found search(String query, long page, int limit, boolean descending) {
    JsonNode result =
        call(
            "tx_search",
            Json.object()
                .put("query", query)
                .put("page", Long.toString(page))
                .put("per_page", Integer.toString(limit))
                .put("order_by", descending ? "desc" : "asc"));
    Map<Long, Timestamp> times = new HashMap<>();
    List<Included> txs =
        result
            .path("txs")
            .valueStream()
            .map(
                tx -> CometJson.included(tx, height -> times.computeIfAbsent(height, this::timeOf)))
            .toList();
    return new Found(txs, result.path("total_count").asLong());
  }

  @Override
  public GetBlockResponse block(long height) {
    return CometJson.block(call("block", at(height)));
  }

  @Override
  public GetValidatorSetResponse validators(long height) {
    GetValidatorSetResponse.Builder set = GetValidatorSetResponse.newBuilder();
    return set.setBlockHeight(
            eachValidator(height, validator -> set.addValidators(CometJson.validator(validator))))
        .build();
  }

  @Override
  public LightBlock lightBlock(long height) {
    SignedHeader signed = CometJson.signedHeader(call("commit", at(height)).path("signed_header"));
    ValidatorSet.Builder set = ValidatorSet.newBuilder();
    eachValidator(
        signed.getHeader().getHeight(), validator -> set.addValidators(CometJson.voter(validator)));
    return LightBlock.newBuilder().setSignedHeader(signed).setValidatorSet(set).build();
  }

  @Override
  public DefaultNodeInfo nodeInfo() {
    return CometJson.nodeInfo(call("status", Json.object()).path("node_info"));
  }

  @Override
  public boolean isSyncing() {
    return call("status", Json.object()).path("sync_info").path("catching_up").asBoolean();
  }

  /** Goes through every page, and returns the height that they are of. */
  @CanIgnoreReturnValue
  private long eachValidator(long height, Consumer<JsonNode> visitor) {
    long found = height;
    int total = 1;
    for (int page = 0; page * VALIDATORS_PER_PAGE < total; page++) {
      ObjectNode parameters = at(found).put("page", Integer.toString(page + 1));
      JsonNode result =
          call("validators", parameters.put("per_page", Integer.toString(VALIDATORS_PER_PAGE)));
      result.path("validators").forEach(visitor);
      found = result.path("block_height").asLong();
      total = Math.min(result.path("total").asInt(), Voters.COUNT_MAX);
    }
    return found;
  }

  private Timestamp timeOf(long height) {
    return CometJson.time(call("header", at(height)).path("header").path("time"));
  }

  /** Gives a call's result. If CometBFT refuses the call, that is {@link BadInput} in its words. */
  private JsonNode call(String method, ObjectNode parameters) {
    ObjectNode call = Json.object().put("jsonrpc", "2.0").put("id", 1).put("method", method);
    HttpRequest request =
        HttpRequest.newBuilder(url)
            .timeout(TIMEOUT)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(call.set("params", parameters).toString()))
            .build();
    JsonNode reply;
    try (InputStream body =
        http.get().send(request, HttpResponse.BodyHandlers.ofInputStream()).body()) {
      byte[] answer = body.readNBytes(ANSWER_BYTES_MAX + 1);
      if (answer.length > ANSWER_BYTES_MAX) {
        throw Status.INVALID_ARGUMENT
            .withDescription(
                "the answer is over " + ANSWER_BYTES_MAX + " bytes; ask for a smaller page")
            .asRuntimeException();
      }
      reply = Json.parse("its answer", new String(answer, UTF_8));
    } catch (IOException | BadInput e) {
      throw Status.UNAVAILABLE
          .withDescription("CometBFT's RPC at " + url + " does not answer")
          .withCause(e)
          .asRuntimeException();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Status.UNAVAILABLE
          .withDescription("the node is stopping")
          .withCause(e)
          .asRuntimeException();
    }
    if (reply.has("error")) {
      throw new BadInput(
          reply.path("error").path("data").asText(reply.path("error").path("message").asText()));
    }
    return reply.path("result");
  }

  private static ObjectNode at(long height) {
    return height == 0 ? Json.object() : Json.object().put("height", Long.toString(height));
  }

  /** CometBFT's own refusals have words alone, which the SDK turns into these codes. */
  private static Optional<ErrorCode> mempoolError(String words) {
    if (words.contains("already exists in cache")) {
      return Optional.of(ErrorCode.TX_IN_MEMPOOL);
    } else if (words.contains("mempool is full") || words.contains("mempool is still rechecking")) {
      return Optional.of(ErrorCode.MEMPOOL_FULL);
    }
    return words.contains("too large") ? Optional.of(ErrorCode.TX_TOO_LARGE) : Optional.empty();
  }
}
