package org.vatchain.cosmos.proof;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.proto.comet.ProofOp;
import org.vatchain.proto.comet.ProofOps;
import org.vatchain.proto.ics23.CommitmentProof;
import org.vatchain.proto.ics23.ExistenceProof;
import org.vatchain.proto.ics23.InnerOp;
import org.vatchain.proto.ics23.NonExistenceProof;

/** Checks what a node answers at {@code /store/NAME/key}, trusting only an app hash. */
public final class Proofs {
  private static final int DEPTH_MAX = 256;

  /** One step of a path. */
  private record Step(boolean fromRight, Hash sibling) {}

  private Proofs() {}

  /**
   * Gives the value that a key has under an app hash, or nothing if it is proved absent. The state
   * at height H is under the app hash in the header of block H + 1.
   *
   * @throws BadInput if the proof shows neither
   */
  public static Optional<Bytes> verify(Hash appHash, String store, Bytes key, ProofOps ops) {
    require(ops.getOpsCount() == 2, "it does not have two operations");
    CommitmentProof inStore = parse(ops.getOps(0), Ics23.SMT_OP);
    ExistenceProof ofStore = parse(ops.getOps(1), Ics23.SIMPLE_OP).getExist();
    require(ofStore.getValue().size() == Hash.SIZE, "it has no root for the store");
    Hash root = new Hash(bytes(ofStore.getValue()));
    require(
        climb(Ics23.storeHash(store, root), ofStore).equals(appHash),
        "it does not lead to the app hash");
    if (inStore.hasExist()) {
      require(bytes(inStore.getExist().getKey()).equals(key), "it is about another key");
      checkEntry(inStore.getExist(), root);
      return Optional.of(bytes(inStore.getExist().getValue()));
    }
    checkGap(inStore.getNonexist(), Hash.of(key.array()).bytes(), root);
    return Optional.empty();
  }

  /** Checks that two entries are neighbours, with {@code path} between them. */
  private static void checkGap(NonExistenceProof gap, Bytes path, Hash root) {
    require(gap.hasLeft() || gap.hasRight(), "it shows no neighbour");
    if (gap.hasLeft()) {
      checkEntry(gap.getLeft(), root);
      require(pathOf(gap.getLeft()).bytes().compareTo(path) < 0, "its left key is not before");
    }
    if (gap.hasRight()) {
      checkEntry(gap.getRight(), root);
      require(pathOf(gap.getRight()).bytes().compareTo(path) > 0, "its right key is not after");
    }
    List<Step> left = Lists.reverse(steps(gap.getLeft()));
    List<Step> right = Lists.reverse(steps(gap.getRight()));
    int belowFork = 0;
    if (gap.hasLeft() && gap.hasRight()) {
      // Two entries under one root share their first steps, and then part.
      while (left.get(belowFork).equals(right.get(belowFork))) {
        belowFork++;
      }
      belowFork++;
    }
    require(
        left.stream().skip(belowFork).allMatch(step -> hasNothingBeside(step, true))
            && right.stream().skip(belowFork).allMatch(step -> hasNothingBeside(step, false)),
        "other keys lie in its gap");
  }

  private static boolean hasNothingBeside(Step step, boolean onTheRight) {
    return step.fromRight() == onTheRight || step.sibling().equals(Hash.ZERO);
  }

  private static void checkEntry(ExistenceProof entry, Hash root) {
    Hash leaf = Ics23.leafHash(pathOf(entry), bytes(entry.getValue()));
    require(climb(leaf, entry).equals(root), "it does not lead to the store's root");
  }

  private static Hash climb(Hash leaf, ExistenceProof proof) {
    Hash hash = leaf;
    for (Step step : steps(proof)) {
      hash =
          step.fromRight()
              ? Ics23.innerHash(step.sibling(), hash)
              : Ics23.innerHash(hash, step.sibling());
    }
    return hash;
  }

  private static List<Step> steps(ExistenceProof proof) {
    require(proof.getPathCount() <= DEPTH_MAX, "it is too deep");
    return proof.getPathList().stream().map(Proofs::step).toList();
  }

  private static Step step(InnerOp op) {
    ByteString around = op.getPrefix().concat(op.getSuffix());
    require(around.size() == 1 + Hash.SIZE, "a step is malformed");
    Step step = new Step(op.getSuffix().isEmpty(), new Hash(bytes(around.substring(1))));
    require(op.equals(Ics23.step(step.fromRight(), step.sibling())), "a step is malformed");
    return step;
  }

  private static CommitmentProof parse(ProofOp op, String type) {
    require(op.getType().equals(type), "it has no " + type + " operation");
    try {
      return CommitmentProof.parseFrom(op.getData());
    } catch (InvalidProtocolBufferException e) {
      throw new BadInput("the proof is not valid: it cannot be decoded", e);
    }
  }

  private static Hash pathOf(ExistenceProof entry) {
    return Hash.of(entry.getKey().toByteArray());
  }

  private static Bytes bytes(ByteString bytes) {
    return Bytes.wrap(bytes.toByteArray());
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new BadInput("the proof is not valid: " + otherwise);
    }
  }
}
