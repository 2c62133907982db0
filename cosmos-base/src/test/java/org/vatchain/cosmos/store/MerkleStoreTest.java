package org.vatchain.cosmos.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cosmos.proof.Ics23;
import org.vatchain.cosmos.proof.Proofs;

class MerkleStoreTest {
  private static final int HEIGHTS = 40;
  private static final int KEYS = 300;

  @TempDir Path directory;

  private final Random random = new Random(1);

  /** The entries at each height, from 0. */
  private final List<NavigableMap<Bytes, Bytes>> model = new ArrayList<>(List.of(new TreeMap<>()));

  @Test
  void servesValuesKeysAndProofsAtEveryRetainedHeight() {
    try (MerkleStore store = MerkleStore.open(Disk.DURABLE, directory, TestStores.ALL)) {
      grow(store, 25);
      assertThat(store.heights()).isEqualTo(new Heights(HEIGHTS - 25, HEIGHTS, HEIGHTS));
      for (int height = HEIGHTS - 25; height <= HEIGHTS; height++) {
        assertMatchesModel(store, height);
      }
    }
  }

  @Test
  void rollsBackAndGoesOnDifferently() {
    try (MerkleStore store = MerkleStore.open(Disk.DURABLE, directory, TestStores.ALL)) {
      grow(store, 25);
      store.rollBack(20);
      model.subList(21, model.size()).clear();
      assertMatchesModel(store, 20);
      grow(store, 25);
      for (int height = 18; height <= 24; height++) {
        assertMatchesModel(store, height);
      }
    }
  }

  @Test
  void aChangeTouchesOnlyThePagesAboveIt() {
    try (MerkleStore store = MerkleStore.open(Disk.DURABLE, directory, TestStores.ALL)) {
      Map<Bytes, Bytes> entries = new TreeMap<>();
      IntStream.range(0, 50_000).forEach(i -> entries.put(key(i), Bytes.of("value")));
      Overlay tree = new Overlay(store.latest());
      Subtree root = SparseTree.update(tree, TestStores.BANK, Subtree.EMPTY, entries);
      Overlay written = new Overlay(tree);
      Subtree changed =
          SparseTree.update(written, TestStores.BANK, root, Map.of(key(7), Bytes.of("other")));
      assertThat(changed).isNotEqualTo(root);
      assertThat(written.changes()).hasSizeBetween(4, 6);

      entries.replaceAll((key, value) -> Bytes.EMPTY);
      assertThat(SparseTree.update(tree, TestStores.BANK, root, entries)).isEqualTo(Subtree.EMPTY);
      assertThat(tree.keys(KeyRange.withPrefix(TestStores.BANK.treePrefix()), false, 1)).isEmpty();
    }
  }

  private void grow(MerkleStore store, int kept) {
    for (int height = model.size(); height <= HEIGHTS; height++) {
      NavigableMap<Bytes, Bytes> entries = new TreeMap<>(Iterables.getLast(model));
      Overlay changes = new Overlay(store.latest());
      int removalsInTen = height % 10 < 5 ? 2 : 9;
      for (int i = random.nextInt(KEYS); i >= 0; i--) {
        // Key 0 is always there, as a store's format is.
        Bytes key = key(i == 0 ? 0 : 1 + random.nextInt(KEYS - 1));
        if (i > 0 && random.nextInt(10) < removalsInTen) {
          entries.remove(key);
          changes.remove(key);
        } else {
          entries.put(key, Bytes.of("value" + random.nextInt()));
          changes.put(key, entries.get(key));
        }
      }
      assertKeys(changes, entries);
      store.commit(store.stage(changes), height, height - kept);
      model.add(entries);
    }
  }

  private void assertMatchesModel(MerkleStore store, int height) {
    NavigableMap<Bytes, Bytes> entries = model.get(height);
    try (StoreView view = store.view(retained -> height)) {
      assertThat(view.rootOf(TestStores.BANK))
          .isEqualTo(plainRoot(List.copyOf(entries.entrySet()), 0));
      assertKeys(view, entries);
      for (int i = 0; i < KEYS; i += 1 + random.nextInt(5)) {
        Bytes key = key(i).skip(1);
        assertThat(view.get(key(i))).isEqualTo(entries.get(key(i)));
        assertThat(Proofs.verify(view.appHash(), "bank", key, view.prove(TestStores.BANK, key)))
            .isEqualTo(Optional.ofNullable(entries.get(key(i))));
      }
    }
  }

  private static void assertKeys(StateView view, NavigableMap<Bytes, Bytes> entries) {
    KeyRange all = KeyRange.withPrefix(TestStores.BANK.qualify(Bytes.EMPTY));
    assertThat(view.keys(all, false, 20))
        .containsExactlyElementsOf(Iterables.limit(entries.keySet(), 20));
    assertThat(view.keys(all, true, 20))
        .containsExactlyElementsOf(Iterables.limit(entries.descendingKeySet(), 20));
  }

  /** The root as the specification defines it, a bit at a time and with no pages. */
  private static Hash plainRoot(List<Map.Entry<Bytes, Bytes>> entries, int bit) {
    if (entries.size() <= 1) {
      return entries.isEmpty()
          ? Hash.ZERO
          : Ics23.leafHash(path(entries.get(0)), entries.get(0).getValue());
    }
    Map<Boolean, List<Map.Entry<Bytes, Bytes>>> sides =
        entries.stream()
            .collect(
                Collectors.partitioningBy(
                    entry -> new BigInteger(1, path(entry).bytes().array()).testBit(255 - bit)));
    return Ics23.innerHash(
        plainRoot(sides.get(false), bit + 1), plainRoot(sides.get(true), bit + 1));
  }

  private static Hash path(Map.Entry<Bytes, Bytes> entry) {
    return Hash.of(entry.getKey().skip(1).array());
  }

  private static Bytes key(int number) {
    return TestStores.BANK.qualify(Bytes.of("key" + number));
  }
}
