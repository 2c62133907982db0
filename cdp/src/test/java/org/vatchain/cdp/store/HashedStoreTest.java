package org.vatchain.cdp.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.disk.Disk;

class HashedStoreTest {
  private static final int LOG = 1;

  @TempDir Path home;

  /** The keys, and the journal since the checkpoint, as they should be. */
  private record Model(TreeMap<Bytes, Bytes> values, List<Bytes> entries) {
    Model copy() {
      return new Model(new TreeMap<>(values), new ArrayList<>(entries));
    }
  }

  @Test
  void theHashIsPinned() {
    try (HashedStore store = open("pinned")) {
      store.set(Bytes.of("key"), Bytes.of("value"));
      store.append(LOG, Bytes.of("entry"));

      assertThat(finish(store).hash().hex())
          .isEqualTo("97f2b616de0801cf8dae6d51f1fa20b3df9c2b5294ce5a69c27b5b38f9e0d696");
    }
  }

  @Test
  void aDeltaIsHashedInKeyOrder() {
    try (HashedStore store = open("ordered")) {
      List<Change> changes =
          IntStream.range(100, 200)
              .mapToObj(number -> new Change(Bytes.of("key " + number), Bytes.EMPTY))
              .toList();
      Lists.reverse(changes).forEach(change -> store.set(change.key(), change.value()));
      finish(store);

      assertThat(store.head().track(Head.DELTAS).end())
          .isEqualTo(Mark.ORIGIN.after(Change.encodeAll(changes)));
    }
  }

  /** One store is committed, reverted, reopened and restored at random; its twin never is. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void nothingLocalChangesTheContentsOrTheHash(int seed) throws IOException {
    Random random = new Random(seed);
    List<Model> models = new ArrayList<>(List.of(new Model(new TreeMap<>(), new ArrayList<>())));
    List<Long> stepSeeds = new ArrayList<>();
    String name = "store";
    HashedStore store = open(name);
    for (int round = 0; round < 250; round++) {
      stepSeeds.add(random.nextLong());
      models.add(runStep(store, Iterables.getLast(models), Iterables.getLast(stepSeeds)));
      long last = store.head().step();
      long retired = store.retiredStep();
      long committed = store.committedStep();
      switch (random.nextInt(16)) {
        case 0, 1, 2, 3, 4 ->
            store.commit(
                random.nextLong(committed, last + 1), random.nextLong(retired, committed + 1));
        case 5 -> store.revert(random.nextLong(Math.max(retired, last - 6), last + 1));
        case 6 -> {
          store.close();
          store = open(name);
        }
        case 7 -> {
          store.commit(last, retired);
          Hash hash = store.head().hash();
          byte[] archive = archive(name, last, hash);
          store.close();
          name = "restored" + round;
          Archive.restore(
              Disk.DURABLE, home.resolve(name), hash, new ByteArrayInputStream(archive));
          assertThat(archive(name, last, hash)).isEqualTo(archive);
          store = open(name);
        }
        default -> {}
      }
      int kept = (int) store.head().step();
      models.subList(kept + 1, models.size()).clear();
      stepSeeds.subList(kept, stepSeeds.size()).clear();
      assertHolds(store, Iterables.getLast(models));
    }
    store.close();

    try (HashedStore twin = HashedStore.open(Disk.DURABLE, home.resolve("twin"), task -> {})) {
      for (int i = 0; i < stepSeeds.size(); i++) {
        runStep(twin, models.get(i), stepSeeds.get(i));
      }
      assertThat(store.head()).isEqualTo(twin.head());
      assertThat(twin.head().track(Head.DELTAS).checkpoint()).isNotNull();
    }
  }

  @Test
  void aBaseLargerThanOneSortedRunIsMergedRight() throws IOException {
    Hash hash;
    try (HashedStore store = open("large")) {
      for (int step = 0; step < 12; step++) {
        for (int key = 0; key < (step == 0 ? 20_000 : 1000); key++) {
          store.set(Bytes.of("k" + (key * 7 + step)), key % 5 == 0 ? null : filled(1000, step));
        }
        finish(store);
      }
      store.commit(12, 0);
      hash = store.head().hash();
      assertThat(store.head().track(Head.DELTAS).checkpointBytes()).isGreaterThan(8 << 20);
      Archive.restore(
          Disk.DURABLE,
          home.resolve("copy"),
          hash,
          new ByteArrayInputStream(archive("large", 12, hash)));

      try (HashedStore copy = open("copy")) {
        assertThat(contents(copy).equals(contents(store))).isTrue();
      }
    }
  }

  @Test
  void retiringFreesSupersededCheckpointsAndNoOthers() throws IOException {
    try (HashedStore store = open("pruned")) {
      for (int step = 1; step <= 6; step++) {
        store.append(LOG, filled(10, step));
        byte[] content = filled(10, step).array();
        store.writeCheckpoint(LOG, out -> out.write(content));
        finish(store);
        store.commit(step, Math.max(0, step - 2));
      }
      assertThat(Directories.list(home.resolve("pruned")))
          .filteredOn(file -> file.toString().endsWith(".zst"))
          .hasSize(3);

      store.revert(4);
      try (InputStream checkpoint = store.readCheckpoint(LOG)) {
        assertThat(checkpoint).hasBinaryContent(filled(10, 4).array());
      }
    }
  }

  @Test
  void aDamagedCheckpointIsALocalFaultThatNamesTheFile() throws IOException {
    try (HashedStore store = open("damaged")) {
      store.writeCheckpoint(LOG, out -> out.write(filled(10, 1).array()));
      Path file = Directories.list(home.resolve("damaged")).get(0);
      Files.write(file, Zstd.compress(filled(10, 2).array()));

      assertThatThrownBy(() -> store.readCheckpoint(LOG).readAllBytes())
          .hasMessageContaining(file + " is damaged");
    }
  }

  @Test
  void anArchiveWithAnyByteChangedOrMissingIsRefused() throws IOException {
    Hash hash;
    try (HashedStore store = open("source")) {
      store.writeCheckpoint(LOG, out -> out.write(filled(5, 1).array()));
      store.set(Bytes.of("key"), Bytes.of("value"));
      store.append(LOG, Bytes.of("entry"));
      hash = finish(store).hash();
      store.commit(1, 0);
    }
    byte[] archive = archive("source", 1, hash);
    for (int i = 0; i < archive.length; i++) {
      byte[] changed = archive.clone();
      changed[i] ^= 1;
      for (byte[] bad : List.of(changed, Arrays.copyOf(archive, i))) {
        Path target = home.resolve("target");
        assertThatThrownBy(
                () -> Archive.restore(Disk.DURABLE, target, hash, new ByteArrayInputStream(bad)))
            .isInstanceOf(BadInput.class);
        Directories.delete(target);
      }
    }
  }

  @Test
  void aNewerFormatIsRefused() throws SQLException {
    open("newer").close();
    try (Connection file =
        DriverManager.getConnection("jdbc:sqlite:" + home.resolve("newer/state.sqlite"))) {
      file.createStatement().execute("PRAGMA user_version = 99");
    }

    assertThatThrownBy(() -> open("newer"))
        .hasMessageContaining("has format 99, and this vatd reads format 3");
  }

  @CanIgnoreReturnValue
  private static Model runStep(HashedStore store, Model before, long seed) {
    Random random = new Random(seed);
    store.set(randomKey(random), Bytes.of("undone"));
    store.append(LOG, Bytes.of("undone"));
    store.undoOpenStep();
    Model model = before.copy();
    for (int writes = random.nextInt(12); writes > 0; writes--) {
      Bytes key = randomKey(random);
      assertThat(store.keyAfter(key)).isEqualTo(model.values.higherKey(key));
      Bytes value =
          random.nextInt(3) == 0
              ? null
              : filled(random.nextInt(4) * random.nextInt(8000), random.nextInt());
      store.set(key, value);
      model.values.compute(key, (unused, former) -> value);
      assertThat(store.keyAfter(Bytes.EMPTY)).isEqualTo(model.values.higherKey(Bytes.EMPTY));
    }
    model.entries.add(filled(random.nextInt(5000), random.nextInt()));
    store.append(LOG, Iterables.getLast(model.entries));
    if (random.nextInt(15) == 0) {
      store.writeCheckpoint(LOG, out -> out.write((int) seed));
      model.entries.clear();
    }
    finish(store);
    return model;
  }

  private static void assertHolds(HashedStore store, Model model) {
    assertThat(contents(store)).isEqualTo(model.values);
    assertThat(ImmutableList.copyOf(store.entries(LOG))).isEqualTo(model.entries);
  }

  private static Map<Bytes, Bytes> contents(HashedStore store) {
    return Maps.toMap(store.keysUnder(Bytes.EMPTY, Integer.MAX_VALUE), store::get);
  }

  private static Bytes randomKey(Random random) {
    return Bytes.wrap(new byte[] {(byte) (random.nextInt(8) * 32), (byte) random.nextInt(6)});
  }

  private static Bytes filled(int size, int value) {
    byte[] bytes = new byte[size];
    Arrays.fill(bytes, (byte) value);
    return Bytes.wrap(bytes);
  }

  @CanIgnoreReturnValue
  private static SavedStep finish(HashedStore store) {
    return store.finishStep(Bytes.EMPTY, Bytes.EMPTY);
  }

  private byte[] archive(String name, long step, Hash hash) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Archive.write(Disk.DURABLE, home.resolve(name), step, hash, out);
    return out.toByteArray();
  }

  private HashedStore open(String name) {
    return HashedStore.open(Disk.DURABLE, home.resolve(name), ForkJoinPool.commonPool());
  }
}
