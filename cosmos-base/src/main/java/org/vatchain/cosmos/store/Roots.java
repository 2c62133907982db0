package org.vatchain.cosmos.store;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import com.google.protobuf.ByteString;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cosmos.light.CometBytes;
import org.vatchain.cosmos.proof.Ics23;
import org.vatchain.proto.ics23.CommitmentProof;
import org.vatchain.proto.ics23.ExistenceProof;
import org.vatchain.proto.ics23.InnerOp;

/**
 * The root of each store that holds anything. The app hash joins those as the Cosmos SDK does, in
 * an RFC 6962 tree. So a release can add a store without changing the hash of any earlier height.
 */
record Roots(ImmutableSortedMap<StoreKey, Subtree> trees) {
  static final Bytes KEY = Bytes.wrap(new byte[] {(byte) 0xFF});

  private static final Comparator<StoreKey> BY_NAME = Comparator.comparing(StoreKey::name);

  /** The row: a root for each id from 1 to the greatest in use. */
  private record ById(List<Subtree> trees) {
    static final Codec<ById> CODEC = Codec.of(ById.class);
  }

  static Roots read(StateView rows, Stores stores) {
    Bytes row = rows.get(KEY);
    return row == null ? of(ImmutableMap.of()) : known(ById.CODEC.decode(row), stores);
  }

  static Roots decodeUntrusted(Bytes row, Stores stores) {
    return known(ById.CODEC.decodeUntrusted(row), stores);
  }

  private static Roots known(ById row, Stores stores) {
    List<Subtree> byId = row.trees();
    Roots roots =
        of(
            Maps.toMap(
                stores.keys(),
                store -> store.id() <= byId.size() ? byId.get(store.id() - 1) : Subtree.EMPTY));
    if (!roots.encode().equals(ById.CODEC.encode(row))) {
      throw new BadInput("the state has a store that this release does not know");
    }
    return roots;
  }

  static Roots of(Map<StoreKey, Subtree> trees) {
    return new Roots(
        ImmutableSortedMap.copyOf(
            Maps.filterValues(trees, tree -> !(tree instanceof Subtree.Empty)), BY_NAME));
  }

  void write(State rows) {
    rows.put(KEY, encode());
  }

  List<StoreKey> stores() {
    return trees.keySet().asList();
  }

  Subtree of(StoreKey store) {
    return trees.getOrDefault(store, Subtree.EMPTY);
  }

  Hash appHash() {
    return trees.isEmpty() ? Hash.ZERO : hash(stores());
  }

  /** Proves the root of a store that holds something. */
  CommitmentProof prove(StoreKey store) {
    checkArgument(trees.containsKey(store), "the store %s is empty", store);
    Deque<InnerOp> path = new ArrayDeque<>();
    for (List<StoreKey> part = stores(); part.size() > 1; ) {
      List<StoreKey> left = part.subList(0, split(part));
      List<StoreKey> right = part.subList(split(part), part.size());
      boolean goesRight = right.contains(store);
      path.addFirst(Ics23.step(goesRight, hash(goesRight ? left : right)));
      part = goesRight ? right : left;
    }
    return CommitmentProof.newBuilder()
        .setExist(
            ExistenceProof.newBuilder()
                .setKey(ByteString.copyFromUtf8(store.name()))
                .setValue(CometBytes.bytesOf(of(store).hash()))
                .setLeaf(Ics23.SIMPLE_LEAF)
                .addAllPath(path))
        .build();
  }

  private Bytes encode() {
    int count = stores().stream().mapToInt(StoreKey::id).max().orElse(0);
    List<Subtree> byId = new ArrayList<>(Collections.nCopies(count, Subtree.EMPTY));
    trees.forEach((store, tree) -> byId.set(store.id() - 1, tree));
    return ById.CODEC.encode(new ById(byId));
  }

  private Hash hash(List<StoreKey> part) {
    if (part.size() == 1) {
      return Ics23.storeHash(part.get(0).name(), of(part.get(0)).hash());
    }
    return Ics23.innerHash(
        hash(part.subList(0, split(part))), hash(part.subList(split(part), part.size())));
  }

  private static int split(List<StoreKey> part) {
    return Integer.highestOneBit(part.size() - 1);
  }
}
