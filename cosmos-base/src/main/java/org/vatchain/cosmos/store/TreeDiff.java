package org.vatchain.cosmos.store;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;

/** Finds the keys at which two nodes' stores differ, in time that depends on their number. */
public final class TreeDiff {
  private final StoreView left;
  private final StoreView right;
  private final int limit;
  private final SortedSet<Bytes> keys = new TreeSet<>();

  private TreeDiff(StoreView left, StoreView right, int limit) {
    this.left = left;
    this.right = right;
    this.limit = limit;
  }

  /** Stops looking once it has {@code limit} of them. */
  public static SortedSet<Bytes> keys(StoreKey store, StoreView left, StoreView right, int limit) {
    TreeDiff diff = new TreeDiff(left, right, limit);
    diff.visit(SparseTree.topPageKey(store), 0, left.roots().of(store), right.roots().of(store));
    return diff.keys;
  }

  private void visit(Bytes pageKey, int depth, Subtree onLeft, Subtree onRight) {
    if (keys.size() >= limit || onLeft.equals(onRight)) {
      return;
    }
    if (onLeft instanceof Subtree.Branch || onRight instanceof Subtree.Branch) {
      List<Subtree> leftSlots = slots(left, pageKey, depth, onLeft);
      List<Subtree> rightSlots = slots(right, pageKey, depth, onRight);
      for (int slot = 0; slot < TreePage.WIDTH; slot++) {
        visit(
            TreePage.keyBelow(pageKey, slot), depth + 1, leftSlots.get(slot), rightSlots.get(slot));
      }
      return;
    }
    for (Subtree side : List.of(onLeft, onRight)) {
      if (side instanceof Subtree.Leaf leaf) {
        keys.add(leaf.key());
      }
    }
  }

  /** A lone leaf has no page, so it is put where it would be in one. */
  private static List<Subtree> slots(StateView rows, Bytes pageKey, int depth, Subtree tree) {
    if (tree instanceof Subtree.Branch) {
      return TreePage.read(rows, pageKey).slots();
    }
    List<Subtree> slots = new ArrayList<>(Collections.nCopies(TreePage.WIDTH, Subtree.EMPTY));
    if (tree instanceof Subtree.Leaf leaf) {
      slots.set(TreePage.slotOf(Hash.of(leaf.key().array()), depth), leaf);
    }
    return slots;
  }
}
