package org.vatchain.node.dev;

import com.google.common.collect.Lists;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.vatchain.app.query.Consensus;
import org.vatchain.app.release.Version;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.light.CometBytes;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.tx.TxRun;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.abci.ResponseCheckTx;
import org.vatchain.proto.blocks.GetBlockResponse;
import org.vatchain.proto.blocks.GetValidatorSetResponse;
import org.vatchain.proto.comet.DefaultNodeInfo;
import org.vatchain.proto.comet.Header;
import org.vatchain.proto.comet.LightBlock;
import org.vatchain.proto.comet.SignedHeader;
import org.vatchain.proto.comet.ValidatorSet;
import org.vatchain.proto.ed25519.PubKey;

/** The dev chain, as gRPC and REST ask about it. */
public record DevConsensus(DevChain chain) implements Consensus {
  /** Clients choose their encodings by it. */
  private static final String COMETBFT_VERSION = "0.38.27";

  private static final long P2P_PROTOCOL = 8;

  /** It has no peers, but CosmJS refuses a node that leaves their address or channels empty. */
  private static final String NOWHERE = "tcp://0.0.0.0:0";

  @Override
  public ResponseCheckTx broadcast(ByteString tx) {
    ExecTxResult verdict;
    try {
      verdict = chain.offer(tx);
    } catch (SdkError refusal) {
      verdict = TxRun.refusal(refusal);
    }
    return ResponseCheckTx.newBuilder()
        .setCode(verdict.getCode())
        .setCodespace(verdict.getCodespace())
        .setLog(verdict.getLog())
        .build();
  }

  @Override
  public Optional<Included> find(Hash tx) {
    return chain.history().tx(CometBytes.bytesOf(tx)).map(DevBlock.Entry::included);
  }

  @Override
  public Found search(String query, long page, int limit, boolean descending) {
    List<DevBlock.Entry> found = chain.history().findTxs(EventQuery.parse(query));
    return new Found(
        Lists.transform(DevHistory.page(found, page, limit, descending), DevBlock.Entry::included),
        found.size());
  }

  @Override
  public GetBlockResponse block(long height) {
    DevBlock block = chain.history().block(height);
    return GetBlockResponse.newBuilder().setBlockId(block.id()).setBlock(block.block()).build();
  }

  @Override
  public GetValidatorSetResponse validators(long height) {
    ValidatorSet.Validator only = DevValidator.SELF;
    GetValidatorSetResponse.Builder set = GetValidatorSetResponse.newBuilder();
    set.addValidatorsBuilder()
        .setAddress(Address.consensusText(only.getAddress().toByteArray()))
        .setPubKey(Any.pack(PubKey.newBuilder().setKey(only.getPubKey().getEd25519()).build(), "/"))
        .setVotingPower(only.getVotingPower());
    return set.setBlockHeight(chain.history().block(height).height()).build();
  }

  /**
   * Without its vote, which anybody could forge, and which no light client should come to trust.
   */
  @Override
  public LightBlock lightBlock(long height) {
    Header unsigned = chain.history().block(height).header();
    return LightBlock.newBuilder()
        .setSignedHeader(SignedHeader.newBuilder().setHeader(unsigned))
        .build();
  }

  @Override
  public DefaultNodeInfo nodeInfo() {
    DefaultNodeInfo.Builder info =
        DefaultNodeInfo.newBuilder()
            .setDefaultNodeId(
                HexFormat.of().formatHex(DevValidator.SELF.getAddress().toByteArray()))
            .setNetwork(chain.chainId())
            .setVersion(COMETBFT_VERSION)
            .setListenAddr(NOWHERE)
            .setChannels(ByteString.fromHex("00"))
            .setMoniker("dev");
    info.getProtocolVersionBuilder()
        .setP2P(P2P_PROTOCOL)
        .setBlock(DevValidator.BLOCK_PROTOCOL)
        .setApp(Version.APP);
    info.getOtherBuilder().setTxIndex("on").setRpcAddress(NOWHERE);
    return info.build();
  }

  @Override
  public boolean isSyncing() {
    return false;
  }
}
