package org.vatchain.cosmos.store;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.proof.Ics23;

/** Updates a store's Merkle tree. It reads and writes only the pages above the changed keys. */
final class SparseTree {
  /** The leaf, or nothing, that belongs at a key's hash. */
  private record Change(Hash path, Subtree result) {}

  private final State rows;

  private SparseTree(State rows) {
    this.rows = rows;
  }

  /** Applies changes to qualified keys, in which an empty value removes, and gives the new root. */
  static Subtree update(State rows, StoreKey store, Subtree root, Map<Bytes, Bytes> changes) {
    List<Change> leaves = new ArrayList<>();
    changes.forEach(
        (qualified, value) -> {
          Bytes key = qualified.skip(1);
          Hash path = Hash.of(key.array());
          Subtree result =
              value.size() == 0
                  ? Subtree.EMPTY
                  : new Subtree.Leaf(key, Ics23.leafHash(path, value));
          leaves.add(new Change(path, result));
        });
    leaves.sort(Comparator.comparing(change -> change.path().bytes()));
    return new SparseTree(rows).update(topPageKey(store), 0, root, leaves);
  }

  static Bytes topPageKey(StoreKey store) {
    return TreePage.keyBelow(store.treePrefix(), 0);
  }

  private Subtree update(Bytes pageKey, int depth, Subtree before, List<Change> changes) {
    if (changes.isEmpty()) {
      return before;
    }
    List<Subtree> slots = new ArrayList<>(Collections.nCopies(TreePage.WIDTH, Subtree.EMPTY));
    if (before instanceof Subtree.Branch) {
      Collections.copy(slots, TreePage.read(rows, pageKey).slots());
    } else if (before instanceof Subtree.Leaf leaf) {
      Hash path = Hash.of(leaf.key().array());
      if (changes.size() == 1 && changes.get(0).path().equals(path)) {
        return changes.get(0).result();
      }
      slots.set(TreePage.slotOf(path, depth), leaf);
    } else if (changes.size() == 1) {
      return changes.get(0).result();
    }
    for (int from = 0, to = 0; from < changes.size(); from = to) {
      int slot = TreePage.slotOf(changes.get(from).path(), depth);
      while (to < changes.size() && TreePage.slotOf(changes.get(to).path(), depth) == slot) {
        to++;
      }
      Bytes keyBelow = TreePage.keyBelow(pageKey, slot);
      slots.set(slot, update(keyBelow, depth + 1, slots.get(slot), changes.subList(from, to)));
    }
    Subtree after = Subtree.join(slots);
    if (after instanceof Subtree.Branch) {
      new TreePage(slots).write(rows, pageKey);
    } else if (before instanceof Subtree.Branch) {
      rows.remove(pageKey);
    }
    return after;
  }
}
