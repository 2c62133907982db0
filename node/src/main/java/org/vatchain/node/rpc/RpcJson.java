package org.vatchain.node.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.util.Timestamps;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.light.CometBytes;
import org.vatchain.node.cometbft.CometKey;
import org.vatchain.node.dev.DevBlock;
import org.vatchain.proto.abci.Event;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.abci.ResponseQuery;
import org.vatchain.proto.comet.Block;
import org.vatchain.proto.comet.BlockID;
import org.vatchain.proto.comet.Commit;
import org.vatchain.proto.comet.DefaultNodeInfo;
import org.vatchain.proto.comet.Header;
import org.vatchain.proto.comet.ProofOp;
import org.vatchain.proto.comet.ValidatorSet;

/**
 * Writes messages as CometBFT 0.38's RPC does. A 64-bit number is a string, a hash is hex, other
 * bytes are base64, and some empty lists are null.
 */
final class RpcJson {
  private RpcJson() {}

  static ObjectNode blockWithId(DevBlock block) {
    return Json.object()
        .<ObjectNode>set("block_id", blockId(block.id()))
        .set("block", block(block.block()));
  }

  static ObjectNode meta(DevBlock block) {
    ObjectNode json = Json.object().set("block_id", blockId(block.id()));
    json.put("block_size", text(block.block().getSerializedSize()));
    json.set("header", header(block.header()));
    return json.put("num_txs", text(block.txHashes().size()));
  }

  static ObjectNode blockId(BlockID id) {
    ObjectNode json = Json.object().put("hash", hex(id.getHash()));
    json.putObject("parts")
        .put("total", id.getPartSetHeader().getTotal())
        .put("hash", hex(id.getPartSetHeader().getHash()));
    return json;
  }

  static ObjectNode header(Header header) {
    ObjectNode json = Json.object();
    json.putObject("version")
        .put("block", text(header.getVersion().getBlock()))
        .put("app", text(header.getVersion().getApp()));
    json.put("chain_id", header.getChainId())
        .put("height", text(header.getHeight()))
        .put("time", Timestamps.toString(header.getTime()))
        .set("last_block_id", blockId(header.getLastBlockId()));
    return json.put("last_commit_hash", hex(header.getLastCommitHash()))
        .put("data_hash", hex(header.getDataHash()))
        .put("validators_hash", hex(header.getValidatorsHash()))
        .put("next_validators_hash", hex(header.getNextValidatorsHash()))
        .put("consensus_hash", hex(header.getConsensusHash()))
        .put("app_hash", hex(header.getAppHash()))
        .put("last_results_hash", hex(header.getLastResultsHash()))
        .put("evidence_hash", hex(header.getEvidenceHash()))
        .put("proposer_address", hex(header.getProposerAddress()));
  }

  static ObjectNode commit(Commit commit) {
    ObjectNode json =
        Json.object().put("height", text(commit.getHeight())).put("round", commit.getRound());
    json.set("block_id", blockId(commit.getBlockId()));
    return json.set("signatures", list(commit.getSignaturesList(), RpcJson::vote));
  }

  static ObjectNode results(DevBlock block) {
    ResponseFinalizeBlock results = block.results();
    ObjectNode json = Json.object().put("height", text(block.height()));
    json.set("txs_results", listOrNull(results.getTxResultsList(), RpcJson::result));
    json.set("finalize_block_events", events(block));
    return json.putNull("validator_updates")
        .putNull("consensus_param_updates")
        .put("app_hash", base64(results.getAppHash()));
  }

  /** The same, as an event has them. */
  static ObjectNode finalized(DevBlock block) {
    ResponseFinalizeBlock results = block.results();
    ObjectNode json = Json.object().set("events", events(block));
    json.set("tx_results", listOrNull(results.getTxResultsList(), RpcJson::result));
    withoutDefaults(json).putArray("validator_updates");
    return json.put("app_hash", base64(results.getAppHash()));
  }

  static JsonNode events(DevBlock block) {
    return listOrNull(block.results().getEventsList(), RpcJson::event);
  }

  static ObjectNode tx(DevBlock.Entry tx, boolean proved) {
    ObjectNode json =
        Json.object()
            .put("hash", hex(tx.hash()))
            .put("height", text(tx.block().height()))
            .put("index", tx.index());
    json.<ObjectNode>set("tx_result", result(tx.result())).put("tx", base64(tx.bytes()));
    return proved ? json.set("proof", proof(tx)) : json;
  }

  /** The same, as an event has it. */
  static ObjectNode txEvent(DevBlock.Entry tx) {
    ObjectNode json =
        Json.object()
            .put("height", text(tx.block().height()))
            .put("index", tx.index())
            .put("tx", base64(tx.bytes()));
    return withoutDefaults(json).set("result", withoutDefaults(result(tx.result())));
  }

  static ObjectNode result(ExecTxResult result) {
    return Json.object()
        .put("code", result.getCode())
        .put("data", base64OrNull(result.getData()))
        .put("log", result.getLog())
        .put("info", "")
        .put("gas_wanted", text(result.getGasWanted()))
        .put("gas_used", text(result.getGasUsed()))
        .<ObjectNode>set("events", list(result.getEventsList(), RpcJson::event))
        .put("codespace", result.getCodespace());
  }

  static ObjectNode answer(ResponseQuery answer) {
    ObjectNode json =
        Json.object()
            .put("code", answer.getCode())
            .put("log", answer.getLog())
            .put("info", "")
            .put("index", "0")
            .put("key", base64OrNull(answer.getKey()))
            .put("value", base64OrNull(answer.getValue()))
            .putNull("proofOps");
    if (answer.hasProofOps()) {
      json.putObject("proofOps").set("ops", list(answer.getProofOps().getOpsList(), RpcJson::op));
    }
    return json.put("height", text(answer.getHeight())).put("codespace", answer.getCodespace());
  }

  static ObjectNode nodeInfo(DefaultNodeInfo info) {
    ObjectNode json = Json.object();
    json.putObject("protocol_version")
        .put("p2p", text(info.getProtocolVersion().getP2P()))
        .put("block", text(info.getProtocolVersion().getBlock()))
        .put("app", text(info.getProtocolVersion().getApp()));
    json.put("id", info.getDefaultNodeId())
        .put("listen_addr", info.getListenAddr())
        .put("network", info.getNetwork())
        .put("version", info.getVersion())
        .put("channels", hex(info.getChannels()))
        .put("moniker", info.getMoniker())
        .putObject("other")
        .put("tx_index", info.getOther().getTxIndex())
        .put("rpc_address", info.getOther().getRpcAddress());
    return json;
  }

  /** A genesis and a validator set have different names for its power. */
  static ObjectNode validator(ValidatorSet.Validator validator, String powerKey) {
    ObjectNode json = Json.object().put("address", hex(validator.getAddress()));
    json.putObject("pub_key")
        .put("type", CometKey.TYPE)
        .put("value", base64(validator.getPubKey().getEd25519()));
    return json.put(powerKey, text(validator.getVotingPower()));
  }

  static <T> ArrayNode list(List<T> items, Function<T, JsonNode> writer) {
    return Json.array().addAll(items.stream().map(writer).toList());
  }

  static JsonNode bytes(ByteString bytes) {
    return TextNode.valueOf(base64(bytes));
  }

  static String text(long number) {
    return Long.toString(number);
  }

  static String hex(ByteString bytes) {
    return Text.hex(bytes.toByteArray());
  }

  static String base64(ByteString bytes) {
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  private static ObjectNode block(Block block) {
    ObjectNode json = Json.object().set("header", header(block.getHeader()));
    json.putObject("data").set("txs", list(block.getData().getTxsList(), RpcJson::bytes));
    json.putObject("evidence").putArray("evidence");
    return json.set("last_commit", commit(block.getLastCommit()));
  }

  private static ObjectNode vote(Commit.Signature vote) {
    return Json.object()
        .put("block_id_flag", vote.getBlockIdFlagValue())
        .put("validator_address", hex(vote.getValidatorAddress()))
        .put("timestamp", Timestamps.toString(vote.getTimestamp()))
        .put("signature", base64(vote.getSignature()));
  }

  private static ObjectNode event(Event event) {
    return Json.object()
        .put("type", event.getType())
        .set(
            "attributes",
            list(
                event.getAttributesList(),
                attribute ->
                    Json.object()
                        .put("key", attribute.getKey())
                        .put("value", attribute.getValue())
                        .put("index", attribute.getIndex())));
  }

  private static ObjectNode op(ProofOp op) {
    return Json.object()
        .put("type", op.getType())
        .put("key", base64(op.getKey()))
        .put("data", base64(op.getData()));
  }

  private static ObjectNode proof(DevBlock.Entry tx) {
    List<ByteString> leaves = tx.block().txHashes();
    ObjectNode json =
        Json.object()
            .put("root_hash", hex(tx.block().header().getDataHash()))
            .put("data", base64(tx.bytes()));
    json.putObject("proof")
        .put("total", text(leaves.size()))
        .put("index", text(tx.index()))
        .put("leaf_hash", base64(CometBytes.rootOf(List.of(tx.hash()))))
        .set("aunts", list(CometBytes.aunts(leaves, tx.index()), RpcJson::bytes));
    return json;
  }

  private static ObjectNode withoutDefaults(ObjectNode json) {
    return json.removeIf(
        value -> value.isValueNode() ? value.asText("").matches("0?") : value.isEmpty());
  }

  private static <T> JsonNode listOrNull(List<T> items, Function<T, JsonNode> writer) {
    return items.isEmpty() ? NullNode.getInstance() : list(items, writer);
  }

  private static @Nullable String base64OrNull(ByteString bytes) {
    return bytes.isEmpty() ? null : base64(bytes);
  }
}
