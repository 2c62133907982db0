package org.vatchain.cosmos.store;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Damage;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.proof.Ics23;

/** Checks each page and entry of the trees against the hash above it. */
final class TreeCheck {
  private final Rows rows;
  private final int limit;
  private final List<String> faults = new ArrayList<>();
  private long rowsReached;

  private TreeCheck(Rows rows, int limit) {
    this.rows = rows;
    this.limit = limit;
  }

  static List<String> faults(Rows rows, Roots roots, int limit) {
    TreeCheck check = new TreeCheck(rows, limit);
    for (StoreKey store : roots.stores()) {
      check.visit(store, SparseTree.topPageKey(store), roots.of(store));
    }
    // Transactions read entries without the tree, so one that no hash covers would still count.
    long unhashed = rows.liveCount() - check.rowsReached - 1;
    if (check.faults.isEmpty() && unhashed > 0) {
      check.faults.add("no hash covers " + unhashed + " of its rows");
    }
    return check.faults;
  }

  private @Nullable String faultOf(StoreKey store, Subtree.Leaf leaf) {
    try {
      Bytes value = rows.get(store.qualify(leaf.key()));
      if (value == null) {
        return "is missing";
      }
      return Ics23.leafHash(Hash.of(leaf.key().array()), value).equals(leaf.hash())
          ? null
          : "does not match its hash";
    } catch (Damage e) {
      return "does not match its checksum";
    }
  }

  private void visit(StoreKey store, Bytes pageKey, Subtree tree) {
    if (faults.size() == limit || tree instanceof Subtree.Empty) {
      return;
    }
    rowsReached++;
    if (tree instanceof Subtree.Leaf leaf) {
      String fault = faultOf(store, leaf);
      if (fault != null) {
        faults.add("the key %s of the %s store %s".formatted(leaf.key(), store, fault));
      }
      return;
    }
    List<Subtree> slots = TreePage.read(rows, pageKey).slots();
    if (slots.size() != TreePage.WIDTH || !Subtree.join(slots).equals(tree)) {
      faults.add("the tree page " + pageKey.hex() + " does not match its hash");
      return;
    }
    for (int slot = 0; slot < TreePage.WIDTH; slot++) {
      visit(store, TreePage.keyBelow(pageKey, slot), slots.get(slot));
    }
  }
}
