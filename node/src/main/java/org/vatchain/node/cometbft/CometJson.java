package org.vatchain.node.cometbft;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import java.time.Instant;
import java.util.Base64;
import java.util.function.LongFunction;
import org.vatchain.app.query.Consensus;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.light.Voter;
import org.vatchain.proto.abci.Event;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.blocks.GetBlockResponse;
import org.vatchain.proto.blocks.GetValidatorSetResponse;
import org.vatchain.proto.comet.Block;
import org.vatchain.proto.comet.BlockID;
import org.vatchain.proto.comet.Commit;
import org.vatchain.proto.comet.DefaultNodeInfo;
import org.vatchain.proto.comet.Header;
import org.vatchain.proto.comet.SignedHeader;
import org.vatchain.proto.comet.ValidatorSet;
import org.vatchain.proto.ed25519.PubKey;

/** Turns the JSON of CometBFT's RPC, where hashes are hex and other bytes base64, into messages. */
final class CometJson {
  private CometJson() {}

  static Consensus.Included included(JsonNode json, LongFunction<Timestamp> timeOfHeight) {
    JsonNode result = json.path("tx_result");
    ExecTxResult.Builder built =
        ExecTxResult.newBuilder()
            .setCode(result.path("code").asInt())
            .setCodespace(result.path("codespace").asText())
            .setData(base64(result.path("data")))
            .setLog(result.path("log").asText())
            .setGasWanted(result.path("gas_wanted").asLong())
            .setGasUsed(result.path("gas_used").asLong());
    for (JsonNode event : result.path("events")) {
      Event.Builder added = built.addEventsBuilder().setType(event.path("type").asText());
      for (JsonNode attribute : event.path("attributes")) {
        added
            .addAttributesBuilder()
            .setKey(attribute.path("key").asText())
            .setValue(attribute.path("value").asText())
            .setIndex(attribute.path("index").asBoolean());
      }
    }
    long height = json.path("height").asLong();
    return new Consensus.Included(
        height, timeOfHeight.apply(height), base64(json.path("tx")), built.build());
  }

  static GetBlockResponse block(JsonNode json) {
    JsonNode block = json.path("block");
    Block.Builder built =
        Block.newBuilder()
            .setHeader(header(block.path("header")))
            .setEvidence(CometEvidence.list(block.at("/evidence/evidence")))
            .setLastCommit(commit(block.path("last_commit")));
    built
        .getDataBuilder()
        .addAllTxs(block.path("data").path("txs").valueStream().map(CometJson::base64).toList());
    return GetBlockResponse.newBuilder()
        .setBlockId(blockId(json.path("block_id")))
        .setBlock(built)
        .build();
  }

  static GetValidatorSetResponse.Validator validator(JsonNode json) {
    return GetValidatorSetResponse.Validator.newBuilder()
        .setAddress(Address.consensusText(hex(json.path("address")).toByteArray()))
        .setPubKey(
            Any.pack(
                PubKey.newBuilder().setKey(base64(json.path("pub_key").path("value"))).build(),
                "/"))
        .setVotingPower(json.path("voting_power").asLong())
        .setProposerPriority(json.path("proposer_priority").asLong())
        .build();
  }

  static ValidatorSet.Validator voter(JsonNode json) {
    return new Voter(base64(json.at("/pub_key/value")), json.path("voting_power").asLong())
        .toProto();
  }

  static SignedHeader signedHeader(JsonNode json) {
    return SignedHeader.newBuilder()
        .setHeader(header(json.path("header")))
        .setCommit(commit(json.path("commit")))
        .build();
  }

  static DefaultNodeInfo nodeInfo(JsonNode json) {
    DefaultNodeInfo.Builder info =
        DefaultNodeInfo.newBuilder()
            .setDefaultNodeId(json.path("id").asText())
            .setListenAddr(json.path("listen_addr").asText())
            .setNetwork(json.path("network").asText())
            .setVersion(json.path("version").asText())
            .setChannels(hex(json.path("channels")))
            .setMoniker(json.path("moniker").asText());
    JsonNode protocol = json.path("protocol_version");
    info.getProtocolVersionBuilder()
        .setP2P(protocol.path("p2p").asLong())
        .setBlock(protocol.path("block").asLong())
        .setApp(protocol.path("app").asLong());
    info.getOtherBuilder()
        .setTxIndex(json.path("other").path("tx_index").asText())
        .setRpcAddress(json.path("other").path("rpc_address").asText());
    return info.build();
  }

  static Timestamp time(JsonNode json) {
    Instant time = Instant.parse(json.asText());
    return Timestamp.newBuilder()
        .setSeconds(time.getEpochSecond())
        .setNanos(time.getNano())
        .build();
  }

  static Header header(JsonNode json) {
    return Header.newBuilder()
        .setVersion(
            Header.Version.newBuilder()
                .setBlock(json.path("version").path("block").asLong())
                .setApp(json.path("version").path("app").asLong()))
        .setChainId(json.path("chain_id").asText())
        .setHeight(json.path("height").asLong())
        .setTime(time(json.path("time")))
        .setLastBlockId(blockId(json.path("last_block_id")))
        .setLastCommitHash(hex(json.path("last_commit_hash")))
        .setDataHash(hex(json.path("data_hash")))
        .setValidatorsHash(hex(json.path("validators_hash")))
        .setNextValidatorsHash(hex(json.path("next_validators_hash")))
        .setConsensusHash(hex(json.path("consensus_hash")))
        .setAppHash(hex(json.path("app_hash")))
        .setLastResultsHash(hex(json.path("last_results_hash")))
        .setEvidenceHash(hex(json.path("evidence_hash")))
        .setProposerAddress(hex(json.path("proposer_address")))
        .build();
  }

  private static Commit commit(JsonNode json) {
    Commit.Builder commit =
        Commit.newBuilder()
            .setHeight(json.path("height").asLong())
            .setRound(json.path("round").asInt())
            .setBlockId(blockId(json.path("block_id")));
    for (JsonNode vote : json.path("signatures")) {
      commit
          .addSignaturesBuilder()
          .setBlockIdFlagValue(vote.path("block_id_flag").asInt())
          .setValidatorAddress(hex(vote.path("validator_address")))
          .setTimestamp(time(vote.path("timestamp")))
          .setSignature(base64(vote.path("signature")));
    }
    return commit.build();
  }

  static BlockID blockId(JsonNode json) {
    BlockID.Builder id = BlockID.newBuilder().setHash(hex(json.path("hash")));
    id.getPartSetHeaderBuilder()
        .setTotal(json.path("parts").path("total").asInt())
        .setHash(hex(json.path("parts").path("hash")));
    return id.build();
  }

  static ByteString hex(JsonNode json) {
    return ByteString.fromHex(json.asText(""));
  }

  static ByteString base64(JsonNode json) {
    return ByteString.copyFrom(Base64.getDecoder().decode(json.asText("")));
  }
}
