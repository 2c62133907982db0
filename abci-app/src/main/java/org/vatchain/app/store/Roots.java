package org.vatchain.app.store;

import com.google.protobuf.ByteString;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.vatchain.app.proof.Ics23;
import org.vatchain.app.proto.ics23.CommitmentProof;
import org.vatchain.app.proto.ics23.ExistenceProof;
import org.vatchain.app.proto.ics23.InnerOp;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.codec.Codec;

/** Each store's root. The app hash joins them as the Cosmos SDK does, in an RFC 6962 tree. */
record Roots(List<Subtree> trees) {
  private static final List<StoreName> STORES = List.of(StoreName.values());
  static final Bytes KEY = Bytes.wrap(new byte[] {(byte) 0xFF});
  static final Codec<Roots> CODEC = Codec.of(Roots.class);

  static Roots read(StateView rows) {
    Bytes row = rows.get(KEY);
    return row == null
        ? new Roots(Collections.nCopies(STORES.size(), Subtree.EMPTY))
        : CODEC.decode(row);
  }

  void write(State rows) {
    rows.put(KEY, CODEC.encode(this));
  }

  Subtree of(StoreName store) {
    return trees.get(STORES.indexOf(store));
  }

  Hash appHash() {
    return hash(STORES);
  }

  /** Proves a store's root under the app hash. */
  CommitmentProof prove(StoreName store) {
    Deque<InnerOp> path = new ArrayDeque<>();
    for (List<StoreName> part = STORES; part.size() > 1; ) {
      List<StoreName> left = part.subList(0, split(part));
      List<StoreName> right = part.subList(split(part), part.size());
      boolean goesRight = right.contains(store);
      path.addFirst(Ics23.step(goesRight, hash(goesRight ? left : right)));
      part = goesRight ? right : left;
    }
    return CommitmentProof.newBuilder()
        .setExist(
            ExistenceProof.newBuilder()
                .setKey(ByteString.copyFromUtf8(store.toString()))
                .setValue(ByteString.copyFrom(of(store).hash().bytes().array()))
                .setLeaf(Ics23.SIMPLE_LEAF)
                .addAllPath(path))
        .build();
  }

  private Hash hash(List<StoreName> part) {
    if (part.size() == 1) {
      return Ics23.storeHash(part.get(0).toString(), of(part.get(0)).hash());
    }
    return Ics23.innerHash(
        hash(part.subList(0, split(part))), hash(part.subList(split(part), part.size())));
  }

  private static int split(List<StoreName> part) {
    return Integer.highestOneBit(part.size() - 1);
  }
}
