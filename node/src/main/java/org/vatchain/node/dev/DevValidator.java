package org.vatchain.node.dev;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.light.CometBytes;
import org.vatchain.cosmos.light.Voter;
import org.vatchain.cosmos.light.Voters;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.comet.Block;
import org.vatchain.proto.comet.Commit;
import org.vatchain.proto.comet.Header;
import org.vatchain.proto.comet.ValidatorSet;

/**
 * Gives the dev chain's blocks the hashes and the vote that CometBFT's have, for clients that read
 * them. Anybody can derive its key, so the vote proves nothing.
 */
public final class DevValidator {
  public static final long BLOCK_PROTOCOL = 11;
  private static final byte[] SEED =
      Hash.of("vatchain/dev/validator".getBytes(UTF_8)).bytes().array();
  private static final Voter VOTER = new Voter(publicKey(), 10);
  public static final ValidatorSet.Validator SELF = VOTER.toProto();
  private static final ByteString SET_HASH = Voters.sorted(List.of(VOTER)).hash();
  private static final ByteString NO_EVIDENCE_HASH = CometBytes.rootOf(List.of());

  private DevValidator() {}

  /**
   * Completes a block.
   *
   * @param last the block before, unless that is forgotten or there is none
   */
  static Block propose(Header.Builder header, List<ByteString> txs, Optional<DevBlock> last) {
    Commit votes = last.map(DevBlock::commit).orElse(Commit.getDefaultInstance());
    List<ExecTxResult> results =
        last.map(block -> block.results().getTxResultsList()).orElse(List.of());
    header.getVersionBuilder().setBlock(BLOCK_PROTOCOL);
    header
        .setLastBlockId(votes.getBlockId())
        .setLastCommitHash(
            CometBytes.rootOf(Lists.transform(votes.getSignaturesList(), Message::toByteString)))
        .setDataHash(CometBytes.rootOf(Lists.transform(txs, CometBytes::digest)))
        .setValidatorsHash(SET_HASH)
        .setNextValidatorsHash(SET_HASH)
        .setLastResultsHash(CometBytes.rootOf(Lists.transform(results, DevValidator::hashedPart)))
        .setEvidenceHash(NO_EVIDENCE_HASH)
        .setProposerAddress(SELF.getAddress());
    return Block.newBuilder()
        .setHeader(header)
        .setData(Block.Data.newBuilder().addAllTxs(txs))
        .setLastCommit(votes)
        .build();
  }

  static DevBlock decide(Block block, ResponseFinalizeBlock results) {
    Header header = block.getHeader();
    Commit.Builder commit = Commit.newBuilder().setHeight(header.getHeight());
    commit
        .getBlockIdBuilder()
        .setHash(CometBytes.bytesOf(CometBytes.hashOf(header)))
        .getPartSetHeaderBuilder()
        .setTotal(1)
        .setHash(CometBytes.rootOf(List.of(block.toByteString())));
    byte[] vote = CometBytes.precommit(header.getChainId(), commit.build(), header.getTime());
    byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
    Ed25519.sign(SEED, 0, vote, 0, vote.length, signature, 0);
    commit
        .addSignaturesBuilder()
        .setBlockIdFlag(Commit.BlockIDFlag.BLOCK_ID_FLAG_COMMIT)
        .setValidatorAddress(SELF.getAddress())
        .setTimestamp(header.getTime())
        .setSignature(ByteString.copyFrom(signature));
    List<ByteString> hashes =
        block.getData().getTxsList().stream().map(CometBytes::digest).toList();
    return new DevBlock(block, commit.build(), results, hashes);
  }

  private static ByteString hashedPart(ExecTxResult result) {
    return result.toBuilder().clearLog().clearEvents().clearCodespace().build().toByteString();
  }

  private static ByteString publicKey() {
    byte[] key = new byte[Ed25519.PUBLIC_KEY_SIZE];
    Ed25519.generatePublicKey(SEED, 0, key, 0);
    return ByteString.copyFrom(key);
  }
}
