package org.vatchain.cosmos.light;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import com.google.protobuf.Int64Value;
import com.google.protobuf.Message;
import com.google.protobuf.StringValue;
import com.google.protobuf.Timestamp;
import java.util.List;
import org.vatchain.cdp.Hash;
import org.vatchain.proto.comet.BlockID;
import org.vatchain.proto.comet.CanonicalVote;
import org.vatchain.proto.comet.Commit;
import org.vatchain.proto.comet.Header;

/**
 * The bytes that CometBFT hashes and signs. They are built from the known fields alone, so how a
 * message was encoded changes nothing.
 */
public final class CometBytes {
  private static final ByteString LEAF = ByteString.copyFrom(new byte[] {0});
  private static final ByteString BRANCH = ByteString.copyFrom(new byte[] {1});

  private CometBytes() {}

  /** The hash by which a block is known. */
  public static Hash hashOf(Header header) {
    return merkleRoot(
        List.of(
            Header.Version.newBuilder()
                .setBlock(header.getVersion().getBlock())
                .setApp(header.getVersion().getApp())
                .build(),
            StringValue.of(header.getChainId()),
            Int64Value.of(header.getHeight()),
            canonical(header.getTime()),
            canonical(header.getLastBlockId()),
            BytesValue.of(header.getLastCommitHash()),
            BytesValue.of(header.getDataHash()),
            BytesValue.of(header.getValidatorsHash()),
            BytesValue.of(header.getNextValidatorsHash()),
            BytesValue.of(header.getConsensusHash()),
            BytesValue.of(header.getAppHash()),
            BytesValue.of(header.getLastResultsHash()),
            BytesValue.of(header.getEvidenceHash()),
            BytesValue.of(header.getProposerAddress())));
  }

  /** What the validator signed who voted at that time for the commit's block. */
  public static byte[] precommit(String chainId, Commit commit, Timestamp time) {
    CanonicalVote vote =
        CanonicalVote.newBuilder()
            .setType(CanonicalVote.Type.SIGNED_MSG_TYPE_PRECOMMIT)
            .setHeight(commit.getHeight())
            .setRound(commit.getRound())
            .setBlockId(canonical(commit.getBlockId()))
            .setTimestamp(canonical(time))
            .setChainId(chainId)
            .build();
    return delimited(vote.toByteString()).toByteArray();
  }

  /** A length and then the bytes, of which there must be some. */
  public static ByteString delimited(ByteString bytes) {
    // That is how field 1 is written, after its one byte of tag.
    return BytesValue.of(bytes).toByteString().substring(1);
  }

  static Hash merkleRoot(List<? extends Message> leaves) {
    return Hash.of(rootPreimage(Lists.transform(leaves, Message::toByteString)).toByteArray());
  }

  /** The root of RFC 6962's tree. */
  public static ByteString rootOf(List<ByteString> leaves) {
    return digest(rootPreimage(leaves));
  }

  /** The hashes beside the path from a leaf to the root, lowest first. */
  public static List<ByteString> aunts(List<ByteString> leaves, int index) {
    if (leaves.size() == 1) {
      return List.of();
    }
    int split = split(leaves);
    List<ByteString> left = leaves.subList(0, split);
    List<ByteString> right = leaves.subList(split, leaves.size());
    return ImmutableList.<ByteString>builder()
        .addAll(index < split ? aunts(left, index) : aunts(right, index - split))
        .add(rootOf(index < split ? right : left))
        .build();
  }

  /** SHA-256. */
  public static ByteString digest(ByteString bytes) {
    return bytesOf(Hash.of(bytes.toByteArray()));
  }

  private static ByteString rootPreimage(List<ByteString> leaves) {
    if (leaves.size() <= 1) {
      return leaves.isEmpty() ? ByteString.EMPTY : LEAF.concat(leaves.get(0));
    }
    int split = split(leaves);
    return BRANCH
        .concat(rootOf(leaves.subList(0, split)))
        .concat(rootOf(leaves.subList(split, leaves.size())));
  }

  private static int split(List<ByteString> leaves) {
    return Integer.highestOneBit(leaves.size() - 1);
  }

  public static ByteString bytesOf(Hash hash) {
    return ByteString.copyFrom(hash.bytes().array());
  }

  private static Timestamp canonical(Timestamp time) {
    return Timestamp.newBuilder().setSeconds(time.getSeconds()).setNanos(time.getNanos()).build();
  }

  /** The parts are written even when they are empty. */
  private static BlockID canonical(BlockID id) {
    return BlockID.newBuilder()
        .setHash(id.getHash())
        .setPartSetHeader(
            BlockID.PartSetHeader.newBuilder()
                .setTotal(id.getPartSetHeader().getTotal())
                .setHash(id.getPartSetHeader().getHash()))
        .build();
  }
}
