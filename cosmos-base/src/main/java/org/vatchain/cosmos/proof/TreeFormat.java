package org.vatchain.cosmos.proof;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.light.CometBytes;
import org.vatchain.proto.ics23.ExistenceProof;
import org.vatchain.proto.ics23.HashOp;
import org.vatchain.proto.ics23.InnerOp;
import org.vatchain.proto.ics23.InnerSpec;
import org.vatchain.proto.ics23.ProofSpec;

/**
 * The Merkle trees whose proofs can be checked. ICS-23 describes a tree loosely, by a spec. Each
 * step is held here to the very bytes that its tree writes, so a leaf never passes for a branch.
 */
public enum TreeFormat {
  /** This chain's stores, ordered by the hashes of their keys. */
  SPARSE(
      ProofSpec.newBuilder()
          .setLeafSpec(Ics23.SMT_LEAF)
          .setInnerSpec(branches(Hash.SIZE, 1, 1).setEmptyChild(CometBytes.bytesOf(Hash.ZERO)))
          .setMaxDepth(256)
          .setPrehashKeyBeforeComparison(true)),
  /** The Cosmos SDK's stores. A node begins with its height, size and version. */
  IAVL(
      ProofSpec.newBuilder()
          .setLeafSpec(Ics23.SIMPLE_LEAF)
          .setInnerSpec(branches(1 + Hash.SIZE, 4, 12))),
  /** What joins the stores of either. */
  SIMPLE(
      ProofSpec.newBuilder()
          .setLeafSpec(Ics23.SIMPLE_LEAF)
          .setInnerSpec(branches(Hash.SIZE, 1, 1)));

  /** One step up a path. {@code head} is what the branch has before its children. */
  record Step(ByteString head, boolean fromRight, ByteString sibling) {}

  private static final int DEPTH_DEFAULT = 128;

  @SuppressWarnings("ImmutableEnumChecker") // A message is immutable.
  private final ProofSpec spec;

  TreeFormat(ProofSpec.Builder spec) {
    this.spec = spec.build();
  }

  /**
   * The format of a chain's stores, if these are the specs of such stores and of what joins them.
   */
  public static Optional<TreeFormat> ofStores(List<ProofSpec> specs) {
    return Stream.of(SPARSE, IAVL).filter(format -> format.chainSpecs().equals(specs)).findFirst();
  }

  /** The specs of a chain whose stores have this format. */
  public List<ProofSpec> chainSpecs() {
    return List.of(spec, SIMPLE.spec);
  }

  /** What decides a key's place in the tree. */
  Bytes placeOf(ByteString key) {
    return Bytes.wrap((this == SPARSE ? CometBytes.digest(key) : key).toByteArray());
  }

  boolean isEmpty(ByteString subtree) {
    return subtree.equals(spec.getInnerSpec().getEmptyChild());
  }

  /** The root that an entry's path leads to. */
  ByteString rootOf(ExistenceProof entry) {
    ByteString hash = leafHash(entry);
    for (Step step : steps(entry)) {
      hash = CometBytes.digest(step.head.concat(children(step, hash)));
    }
    return hash;
  }

  /** From the leaf up. */
  List<Step> steps(ExistenceProof entry) {
    int depthMax = spec.getMaxDepth() == 0 ? DEPTH_DEFAULT : spec.getMaxDepth();
    Proofs.require(entry.getPathCount() <= depthMax, "it is too deep");
    return IntStream.range(0, entry.getPathCount())
        .mapToObj(i -> step(entry.getPath(i), i + 1))
        .toList();
  }

  private ByteString leafHash(ExistenceProof entry) {
    ByteString head = entry.getLeaf().getPrefix();
    Proofs.require(
        entry.getLeaf().equals(spec.getLeafSpec().toBuilder().setPrefix(head).build())
            && head.startsWith(Ics23.LEAF_PREFIX)
            && head.size() == (this == IAVL ? iavlHeadSize(head, 0) : 1)
            && !entry.getKey().isEmpty()
            && !entry.getValue().isEmpty(),
        "a leaf is malformed");
    ByteString value = CometBytes.digest(entry.getValue());
    return CometBytes.digest(
        this == SPARSE
            ? head.concat(CometBytes.digest(entry.getKey())).concat(value)
            : head.concat(CometBytes.delimited(entry.getKey()))
                .concat(CometBytes.delimited(value)));
  }

  private Step step(InnerOp op, int level) {
    ByteString prefix = op.getPrefix();
    ByteString head =
        this == IAVL ? prefix.substring(0, iavlHeadSize(prefix, level)) : Ics23.INNER_PREFIX;
    boolean fromRight = op.getSuffix().isEmpty();
    int childSize = spec.getInnerSpec().getChildSize();
    // Any hash stands in for the child, to see that all around it is as the tree writes it.
    ByteString child = CometBytes.bytesOf(Hash.ZERO);
    ByteString whole = prefix.concat(child).concat(op.getSuffix());
    Proofs.require(whole.size() == head.size() + 2 * childSize, "a step is malformed");
    int siblingEnd = fromRight ? head.size() + childSize : whole.size();
    Step step = new Step(head, fromRight, whole.substring(siblingEnd - Hash.SIZE, siblingEnd));
    Proofs.require(
        op.getHash() == HashOp.SHA256
            && (fromRight || op.getSuffix().size() == childSize)
            && whole.equals(head.concat(children(step, child))),
        "a step is malformed");
    return step;
  }

  private ByteString children(Step step, ByteString child) {
    ByteString left = step.fromRight ? step.sibling : child;
    ByteString right = step.fromRight ? child : step.sibling;
    return this == IAVL
        ? CometBytes.delimited(left).concat(CometBytes.delimited(right))
        : left.concat(right);
  }

  /** How many bytes a node's three numbers take. */
  private static int iavlHeadSize(ByteString node, int heightMin) {
    CodedInputStream in = node.newCodedInput();
    try {
      Proofs.require(
          in.readSInt64() >= heightMin && in.readSInt64() >= 0 && in.readSInt64() >= 0,
          "a node's height, size or version is out of range");
      return in.getTotalBytesRead();
    } catch (IOException e) {
      throw new BadInput("the proof is not valid: a node has no height, size and version", e);
    }
  }

  private static InnerSpec.Builder branches(int childSize, int prefixMin, int prefixMax) {
    return InnerSpec.newBuilder()
        .addAllChildOrder(List.of(0, 1))
        .setChildSize(childSize)
        .setMinPrefixLength(prefixMin)
        .setMaxPrefixLength(prefixMax)
        .setHash(HashOp.SHA256);
  }
}
