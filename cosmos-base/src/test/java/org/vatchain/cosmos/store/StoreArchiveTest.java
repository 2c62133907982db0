package org.vatchain.cosmos.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Disk;

class StoreArchiveTest {
  @TempDir Path directory;

  @Test
  void copiesAFrozenViewWhileLaterHeightsPruneIt() throws IOException {
    try (MerkleStore store = storeOf(25_000, 600);
        StoreView frozen = store.view(Heights::latest)) {
      Hash laterHash = removeOne(store);

      try (MerkleStore copy =
          MerkleStore.open(Disk.DURABLE, restore(frozen, archiveOf(frozen)), TestStores.ALL)) {
        assertThat(copy.appHash()).isEqualTo(frozen.appHash()).isNotEqualTo(laterHash);
        assertThat(copy.heights()).isEqualTo(new Heights(1, 1, 1));
        assertThat(removeOne(copy)).isEqualTo(laterHash);
      }
    }
  }

  @Test
  void theFormatIsPinned() throws IOException {
    try (MerkleStore store = storeOf(40, 3);
        StoreView view = store.view(Heights::latest)) {
      assertThat(Hash.of(archiveOf(view)).hex())
          .isEqualTo("fca52f8f1c78aef5465f0e5ec314680bb9b2f13bbad5a8dded28e7eb7b7b6efc");
    }
  }

  @Test
  void anEntryMovedToASlotWithTheSameHashIsRefused() throws IOException {
    try (MerkleStore store = storeOf(2, 3);
        StoreView view = store.view(Heights::latest)) {
      TreePage page = TreePage.read(view, SparseTree.topPageKey(TestStores.BANK));
      List<Subtree> slots = new ArrayList<>(page.slots());
      int slot = Iterables.indexOf(slots, Subtree.Leaf.class::isInstance);
      Collections.swap(slots, slot, slot ^ 1);
      assertThat(Subtree.join(slots)).isEqualTo(Subtree.join(page.slots()));
      byte[] forged = archiveOf(view);
      byte[] moved = TreePage.CODEC.encode(new TreePage(slots)).array();
      int at =
          com.google.common.primitives.Bytes.indexOf(forged, TreePage.CODEC.encode(page).array());
      System.arraycopy(moved, 0, forged, at, moved.length);

      assertThatThrownBy(() -> restore(view, forged))
          .isInstanceOf(BadInput.class)
          .hasMessage("an entry is in the wrong slot");
    }
  }

  private MerkleStore storeOf(int entries, int valueBytes) {
    MerkleStore store = MerkleStore.open(Disk.DURABLE, directory.resolve("source"), TestStores.ALL);
    Overlay changes = new Overlay(store.latest());
    for (int i = 0; i < entries; i++) {
      changes.put(TestStores.BANK.qualify(Bytes.of("key" + i)), Bytes.wrap(new byte[valueBytes]));
    }
    store.commit(store.stage(changes), 1, 0);
    return store;
  }

  private static Hash removeOne(MerkleStore store) {
    Overlay change = new Overlay(store.latest());
    change.remove(TestStores.BANK.qualify(Bytes.of("key7")));
    store.commit(store.stage(change), 2, 2);
    return store.appHash();
  }

  private static byte[] archiveOf(StoreView view) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    StoreArchive.write(view, out);
    return out.toByteArray();
  }

  private Path restore(StoreView trusted, byte[] archive) throws IOException {
    Path copy = directory.resolve("copy");
    StoreArchive.restore(
        Disk.DURABLE,
        copy,
        TestStores.ALL,
        trusted.height(),
        trusted.appHash(),
        new ByteArrayInputStream(archive));
    return copy;
  }
}
