package org.vatchain.cosmos.proof;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.light.CometBytes;
import org.vatchain.proto.comet.ProofOp;
import org.vatchain.proto.comet.ProofOps;
import org.vatchain.proto.ics23.CommitmentProof;
import org.vatchain.proto.ics23.ExistenceProof;
import org.vatchain.proto.ics23.NonExistenceProof;

/** Checks proofs of a key in a store, trusting only an app hash. */
public final class Proofs {
  private Proofs() {}

  /**
   * Gives the value that a key has under an app hash, or nothing if it is proved absent, from what
   * a node answers at {@code /store/NAME/key}. The state at height H is under the app hash in the
   * header of block H + 1.
   *
   * @throws BadInput if the proof shows neither
   */
  public static Optional<Bytes> verify(Hash appHash, String store, Bytes key, ProofOps ops) {
    require(ops.getOpsCount() == 2, "it does not have two operations");
    return verify(
        CometBytes.bytesOf(appHash),
        TreeFormat.SPARSE,
        ByteString.copyFromUtf8(store),
        key,
        List.of(parse(ops.getOps(0), Ics23.SMT_OP), parse(ops.getOps(1), Ics23.SIMPLE_OP)));
  }

  /** The same for any chain, from the proof of the key in its store and that of the store. */
  public static Optional<Bytes> verify(
      ByteString appHash,
      TreeFormat format,
      ByteString store,
      Bytes key,
      List<CommitmentProof> proofs) {
    require(proofs.size() == 2, "it does not have two operations");
    ExistenceProof ofStore = proofs.get(1).getExist();
    ByteString root = ofStore.getValue();
    require(root.size() == Hash.SIZE, "it has no root for the store");
    require(
        ofStore.getKey().equals(store) && TreeFormat.SIMPLE.rootOf(ofStore).equals(appHash),
        "it does not lead to the app hash");
    CommitmentProof inStore = proofs.get(0);
    ByteString about =
        inStore.hasExist() ? inStore.getExist().getKey() : inStore.getNonexist().getKey();
    require(about.equals(ByteString.copyFrom(key.array())), "it is about another key");
    if (inStore.hasExist()) {
      checkEntry(format, inStore.getExist(), root);
      return Optional.of(Bytes.wrap(inStore.getExist().getValue().toByteArray()));
    }
    checkGap(format, inStore.getNonexist(), root);
    return Optional.empty();
  }

  /** Checks that two entries are neighbours, with the gap's key between them. */
  private static void checkGap(TreeFormat format, NonExistenceProof gap, ByteString root) {
    require(gap.hasLeft() || gap.hasRight(), "it shows no neighbour");
    Bytes place = format.placeOf(gap.getKey());
    if (gap.hasLeft()) {
      checkEntry(format, gap.getLeft(), root);
      require(
          format.placeOf(gap.getLeft().getKey()).compareTo(place) < 0,
          "its left key is not before");
    }
    if (gap.hasRight()) {
      checkEntry(format, gap.getRight(), root);
      require(
          format.placeOf(gap.getRight().getKey()).compareTo(place) > 0,
          "its right key is not after");
    }
    List<TreeFormat.Step> left = Lists.reverse(format.steps(gap.getLeft()));
    List<TreeFormat.Step> right = Lists.reverse(format.steps(gap.getRight()));
    int belowFork = gap.hasLeft() && gap.hasRight() ? fork(left, right) + 1 : 0;
    require(
        left.stream().skip(belowFork).allMatch(up -> up.fromRight() || format.isEmpty(up.sibling()))
            && right.stream()
                .skip(belowFork)
                .allMatch(up -> !up.fromRight() || format.isEmpty(up.sibling())),
        "other keys lie in its gap");
  }

  /** Two entries under one root share their first steps down, and then part. */
  private static int fork(List<TreeFormat.Step> left, List<TreeFormat.Step> right) {
    int depth = 0;
    while (left.get(depth).equals(right.get(depth))) {
      depth++;
    }
    require(right.get(depth).fromRight(), "its tree is out of order");
    return depth;
  }

  private static void checkEntry(TreeFormat format, ExistenceProof entry, ByteString root) {
    require(format.rootOf(entry).equals(root), "it does not lead to the store's root");
  }

  private static CommitmentProof parse(ProofOp op, String type) {
    require(op.getType().equals(type), "it has no " + type + " operation");
    try {
      return CommitmentProof.parseFrom(op.getData());
    } catch (InvalidProtocolBufferException e) {
      throw new BadInput("the proof is not valid: it cannot be decoded", e);
    }
  }

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new BadInput("the proof is not valid: " + otherwise);
    }
  }
}
