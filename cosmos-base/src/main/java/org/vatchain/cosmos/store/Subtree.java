package org.vatchain.cosmos.store;

import java.util.List;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.codec.Tag;
import org.vatchain.cosmos.proof.Ics23;

/** What a part of a sparse Merkle tree amounts to, as ICS-23's {@code SmtSpec} hashes it. */
sealed interface Subtree {
  Subtree EMPTY = new Empty();

  Hash hash();

  /** Joins a run of neighbours, whose length is a power of two. */
  static Subtree join(List<Subtree> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    Subtree left = join(parts.subList(0, parts.size() / 2));
    Subtree right = join(parts.subList(parts.size() / 2, parts.size()));
    // A lone leaf stands as high as it can, which keeps paths short and the root free of history.
    if (left instanceof Empty && !(right instanceof Branch)) {
      return right;
    } else if (right instanceof Empty && left instanceof Leaf) {
      return left;
    }
    return new Branch(Ics23.innerHash(left.hash(), right.hash()));
  }

  /** No entry. */
  @Tag(0)
  record Empty() implements Subtree {
    @Override
    public Hash hash() {
      return Hash.ZERO;
    }
  }

  /** One entry. */
  @Tag(1)
  record Leaf(Bytes key, Hash hash) implements Subtree {}

  /** Two entries or more. */
  @Tag(2)
  record Branch(Hash hash) implements Subtree {}
}
