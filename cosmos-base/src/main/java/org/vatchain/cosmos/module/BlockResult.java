package org.vatchain.cosmos.module;

import com.google.protobuf.ByteString;
import org.vatchain.cdp.Bytes;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.comet.ConsensusParams;

/** What a block changes in CometBFT. */
public final class BlockResult {
  private final ResponseFinalizeBlock.Builder response;

  BlockResult(ResponseFinalizeBlock.Builder response) {
    this.response = response;
  }

  /** Gives an ed25519 key its power; 0 removes it. CometBFT halts if a key comes twice. */
  public void setPower(Bytes key, long power) {
    response
        .addValidatorUpdatesBuilder()
        .setPower(power)
        .getPubKeyBuilder()
        .setEd25519(ByteString.copyFrom(key.array()));
  }

  /** Each group of parameters that is set here replaces CometBFT's. */
  public ConsensusParams.Builder consensusParams() {
    return response.getConsensusParamUpdatesBuilder();
  }
}
