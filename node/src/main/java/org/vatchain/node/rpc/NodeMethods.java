package org.vatchain.node.rpc;

import static org.vatchain.node.rpc.RpcJson.hex;
import static org.vatchain.node.rpc.RpcJson.list;
import static org.vatchain.node.rpc.RpcJson.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.protobuf.ByteString;
import com.google.protobuf.util.Timestamps;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.vatchain.app.abci.Application;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.light.CometBytes;
import org.vatchain.node.dev.DevBlock;
import org.vatchain.node.dev.DevChain;
import org.vatchain.node.dev.DevConsensus;
import org.vatchain.node.dev.DevValidator;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.abci.Request;
import org.vatchain.proto.abci.RequestInfo;
import org.vatchain.proto.abci.RequestQuery;
import org.vatchain.proto.abci.Response;
import org.vatchain.proto.abci.ResponseInfo;
import org.vatchain.proto.abci.ResponseQuery;

/** The methods that tell of the node and its genesis, or go on to the application. */
record NodeMethods(DevChain chain, Application application) {
  private static final Duration COMMIT_PATIENCE = Duration.ofSeconds(10);

  ImmutableMap<String, RpcMethod> all() {
    return ImmutableMap.<String, RpcMethod>builder()
        .put("abci_info", RpcMethod.of(call -> info()))
        .put("abci_query", RpcMethod.of(this::query, "path", "data", "height", "prove"))
        .put("broadcast_tx_async", RpcMethod.of(call -> broadcast(call, false), "tx"))
        .put("broadcast_tx_commit", RpcMethod.of(this::broadcastAndWait, "tx"))
        .put("broadcast_tx_sync", RpcMethod.of(call -> broadcast(call, true), "tx"))
        .put("consensus_params", RpcMethod.of(this::consensusParams, "height"))
        .put("genesis", RpcMethod.of(call -> Json.object().set("genesis", genesis())))
        .put("genesis_chunked", RpcMethod.of(this::genesisChunk, "chunk"))
        .put("health", RpcMethod.of(call -> Json.object()))
        .put("net_info", RpcMethod.of(call -> noPeers()))
        .put("num_unconfirmed_txs", RpcMethod.of(call -> waiting(Integer.MAX_VALUE).putNull("txs")))
        .put("status", RpcMethod.of(call -> status()))
        .put(
            "unconfirmed_txs",
            RpcMethod.of(call -> waiting(BlockMethods.pageSize(call.number("limit"))), "limit"))
        .buildOrThrow();
  }

  private JsonNode status() {
    ObjectNode json =
        Json.object().set("node_info", RpcJson.nodeInfo(new DevConsensus(chain).nodeInfo()));
    ObjectNode sync = json.putObject("sync_info");
    ImmutableMap.of("latest", chain.history().block(0), "earliest", chain.history().earliest())
        .forEach(
            (which, block) ->
                sync.put(which + "_block_hash", hex(block.id().getHash()))
                    .put(which + "_app_hash", hex(block.header().getAppHash()))
                    .put(which + "_block_height", text(block.height()))
                    .put(which + "_block_time", Timestamps.toString(block.header().getTime())));
    sync.put("catching_up", false);
    return json.set("validator_info", RpcJson.validator(DevValidator.SELF, "voting_power"));
  }

  private JsonNode info() {
    ResponseInfo info =
        ask(Request.newBuilder().setInfo(RequestInfo.getDefaultInstance())).getInfo();
    ObjectNode json = Json.object();
    json.putObject("response")
        .put("data", info.getData())
        .put("version", info.getVersion())
        .put("app_version", text(info.getAppVersion()))
        .put("last_block_height", text(info.getLastBlockHeight()))
        .put("last_block_app_hash", RpcJson.base64(info.getLastBlockAppHash()));
    return json;
  }

  private JsonNode query(RpcParameters call) {
    RequestQuery.Builder query =
        RequestQuery.newBuilder()
            .setPath(call.text("path"))
            .setData(call.hex("data"))
            .setHeight(call.number("height").orElse(0))
            .setProve(call.flag("prove"));
    ResponseQuery answer = ask(Request.newBuilder().setQuery(query)).getQuery();
    return Json.object().set("response", RpcJson.answer(answer));
  }

  private Response ask(Request.Builder request) {
    Response response = application.answer(request.build());
    if (response.hasException()) {
      throw new BadInput(response.getException().getError());
    }
    return response;
  }

  private JsonNode broadcast(RpcParameters call, boolean tellsVerdict) {
    ByteString tx = call.base64("tx");
    ExecTxResult verdict = chain.offer(tx);
    ExecTxResult told = tellsVerdict ? verdict : ExecTxResult.getDefaultInstance();
    return Json.object()
        .put("code", told.getCode())
        .put("data", "")
        .put("log", told.getLog())
        .put("codespace", told.getCodespace())
        .put("hash", hex(CometBytes.digest(tx)));
  }

  private JsonNode broadcastAndWait(RpcParameters call) {
    ByteString tx = call.base64("tx");
    ByteString hash = CometBytes.digest(tx);
    ExecTxResult verdict = chain.offer(tx);
    Optional<DevBlock.Entry> included =
        verdict.getCode() == 0 ? Optional.of(await(hash)) : Optional.empty();
    ObjectNode json =
        Json.object().set("check_tx", RpcJson.result(verdict.toBuilder().clearEvents().build()));
    json.set(
        "tx_result",
        RpcJson.result(
            included.map(DevBlock.Entry::result).orElse(ExecTxResult.getDefaultInstance())));
    return json.put("hash", hex(hash))
        .put("height", text(included.map(entry -> entry.block().height()).orElse(0L)));
  }

  private DevBlock.Entry await(ByteString hash) {
    try {
      return chain
          .history()
          .awaitTx(hash, COMMIT_PATIENCE)
          .orElseThrow(() -> new BadInput("timed out waiting for tx to be included in a block"));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BadInput("the node is stopping", e);
    }
  }

  private ObjectNode waiting(int limit) {
    List<ByteString> all = chain.mempool().waiting();
    List<ByteString> shown = all.stream().limit(limit).toList();
    return Json.object()
        .put("n_txs", text(shown.size()))
        .put("total", text(all.size()))
        .put("total_bytes", text(all.stream().mapToLong(ByteString::size).sum()))
        .set("txs", list(shown, RpcJson::bytes));
  }

  /** The file's, with the validator that the dev chain has in place of any that it names. */
  private ObjectNode genesis() {
    ObjectNode genesis = chain.genesis().deepCopy();
    genesis
        .putArray("validators")
        .add(RpcJson.validator(DevValidator.SELF, "power").put("name", "dev"));
    genesis.withObject("/consensus_params/abci").put("vote_extensions_enable_height", "0");
    return genesis;
  }

  private JsonNode genesisChunk(RpcParameters call) {
    if (call.number("chunk").orElse(0) != 0) {
      throw new BadInput("there is only chunk 0");
    }
    return Json.object()
        .put("chunk", "0")
        .put("total", "1")
        .put("data", RpcJson.base64(ByteString.copyFromUtf8(genesis().toString())));
  }

  private JsonNode consensusParams(RpcParameters call) {
    return Json.object()
        .put("block_height", text(new BlockMethods(chain.history()).atOrNext(call)))
        .set("consensus_params", genesis().path("consensus_params"));
  }

  private static JsonNode noPeers() {
    ObjectNode json = Json.object().put("listening", false);
    json.putArray("listeners");
    json.put("n_peers", "0").putArray("peers");
    return json;
  }
}
