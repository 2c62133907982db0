package org.vatchain.cosmos.store;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.proof.Ics23;
import org.vatchain.proto.ics23.CommitmentProof;
import org.vatchain.proto.ics23.ExistenceProof;
import org.vatchain.proto.ics23.NonExistenceProof;

/** Makes ICS-23 proofs from one store's tree. */
final class Prover {
  /** A node of the binary tree: a run of the slots in one page. */
  private record Position(Bytes pageKey, List<Subtree> page, int from, int to) {
    Subtree subtree() {
      return Subtree.join(page.subList(from, to));
    }
  }

  /** One step down from a branch. */
  private record Turn(boolean right, Position sibling) {}

  /** Where a key's hash leads, and the turns on the way. */
  private record Walk(List<Turn> turns, Subtree end) {}

  private final StateView rows;
  private final StoreKey store;
  private final Position top;

  Prover(StateView rows, StoreKey store, Subtree root) {
    this.rows = rows;
    this.store = store;
    this.top = new Position(store.treePrefix(), List.of(root), 0, 1);
  }

  CommitmentProof prove(Bytes key) {
    Hash path = Hash.of(key.array());
    Walk walk = walk(path);
    if (walk.end() instanceof Subtree.Leaf leaf && leaf.key().equals(key)) {
      return CommitmentProof.newBuilder().setExist(existence(key)).build();
    }
    NonExistenceProof.Builder gap =
        NonExistenceProof.newBuilder().setKey(ByteString.copyFrom(key.array()));
    neighbour(walk, path, false).map(this::existence).ifPresent(gap::setLeft);
    neighbour(walk, path, true).map(this::existence).ifPresent(gap::setRight);
    return CommitmentProof.newBuilder().setNonexist(gap).build();
  }

  private ExistenceProof existence(Bytes key) {
    ExistenceProof.Builder proof =
        ExistenceProof.newBuilder()
            .setKey(ByteString.copyFrom(key.array()))
            .setValue(ByteString.copyFrom(requireNonNull(rows.get(store.qualify(key))).array()))
            .setLeaf(Ics23.SMT_LEAF);
    for (Turn turn : Lists.reverse(walk(Hash.of(key.array())).turns())) {
      proof.addPath(Ics23.step(turn.right(), turn.sibling().subtree().hash()));
    }
    return proof.build();
  }

  private Walk walk(Hash path) {
    List<Turn> turns = new ArrayList<>();
    Position at = top;
    while (at.subtree() instanceof Subtree.Branch) {
      int bit = turns.size();
      boolean right = (path.bytes().array()[bit / 8] & (0x80 >> (bit % 8))) != 0;
      turns.add(new Turn(right, child(at, !right)));
      at = child(at, right);
    }
    return new Walk(turns, at.subtree());
  }

  /** The key whose hash comes next after {@code path} on one side. */
  private Optional<Bytes> neighbour(Walk walk, Hash path, boolean right) {
    if (walk.end() instanceof Subtree.Leaf leaf
        && (Hash.of(leaf.key().array()).bytes().compareTo(path.bytes()) > 0) == right) {
      return Optional.of(leaf.key());
    }
    return Lists.reverse(walk.turns()).stream()
        .filter(turn -> turn.right() != right && !isEmpty(turn.sibling()))
        .findFirst()
        .map(turn -> outermost(turn.sibling(), !right));
  }

  private Bytes outermost(Position at, boolean right) {
    if (at.subtree() instanceof Subtree.Leaf leaf) {
      return leaf.key();
    }
    Position outer = child(at, right);
    return outermost(isEmpty(outer) ? child(at, !right) : outer, right);
  }

  private Position child(Position at, boolean right) {
    if (at.to() - at.from() == 1) {
      Bytes key = TreePage.keyBelow(at.pageKey(), at.from());
      return child(new Position(key, TreePage.read(rows, key).slots(), 0, TreePage.WIDTH), right);
    }
    int middle = (at.from() + at.to()) / 2;
    return new Position(
        at.pageKey(), at.page(), right ? middle : at.from(), right ? at.to() : middle);
  }

  private static boolean isEmpty(Position at) {
    return at.subtree() instanceof Subtree.Empty;
  }
}
