package org.vatchain.cosmos.store;

import static java.util.Objects.requireNonNull;
import static org.vatchain.cdp.BadInput.require;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Database;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cosmos.proof.Ics23;

/**
 * The stores at one height, as a stream that goes down from the app hash: the roots, and then each
 * tree depth first, with a page for each branch and a value for each leaf. Each record follows a
 * 4-byte big-endian length.
 *
 * <p>Every record is checked against the one above it before it is kept. So, unlike a list of keys
 * and values, a stream that lies is refused at its first lie, and cannot fill the disk.
 */
public final class StoreArchive {
  private static final int PAGE_BYTES_MAX = 1 << 20;
  private static final int VALUE_BYTES_MAX = 64 << 20;
  private static final int BATCH_BYTES = 16 << 20;
  private static final int ROW_OVERHEAD_BYTES = 128;

  private final DataInputStream in;
  private final Rows rows;
  private final long height;
  private final SortedMap<Bytes, Bytes> batch = new TreeMap<>();
  private long batchBytes;

  private StoreArchive(InputStream in, Rows rows, long height) {
    this.in = new DataInputStream(in);
    this.rows = rows;
    this.height = height;
  }

  public static void write(StoreView view, OutputStream stream) throws IOException {
    DataOutputStream out = new DataOutputStream(stream);
    writeRecord(view, Roots.KEY, PAGE_BYTES_MAX, out);
    for (StoreKey store : view.stores()) {
      writeTree(view, store, SparseTree.topPageKey(store), view.roots().of(store), out);
    }
  }

  /**
   * Builds a store in a new directory from an untrusted stream.
   *
   * @throws BadInput if the stream is not the state that has this hash; the caller then deletes the
   *     directory
   */
  public static void restore(
      Disk disk, Path directory, Stores stores, long height, Hash appHash, InputStream in)
      throws IOException {
    try (Rows rows = new Rows(Database.open(disk, MerkleStore.fileIn(directory), Rows.SCHEMA))) {
      new StoreArchive(in, rows, height).restoreStores(stores, appHash);
    } catch (EOFException e) {
      throw new BadInput("the stores end early", e);
    }
  }

  private static void writeTree(
      StoreView view, StoreKey store, Bytes pageKey, Subtree tree, DataOutputStream out)
      throws IOException {
    if (tree instanceof Subtree.Leaf leaf) {
      writeRecord(view, store.qualify(leaf.key()), VALUE_BYTES_MAX, out);
    } else if (tree instanceof Subtree.Branch) {
      writeRecord(view, pageKey, PAGE_BYTES_MAX, out);
      List<Subtree> slots = TreePage.read(view, pageKey).slots();
      for (int slot = 0; slot < TreePage.WIDTH; slot++) {
        writeTree(view, store, TreePage.keyBelow(pageKey, slot), slots.get(slot), out);
      }
    }
  }

  /** A record that no node could restore fails here, where an operator will see it. */
  private static void writeRecord(StoreView view, Bytes key, int sizeMax, DataOutputStream out)
      throws IOException {
    Bytes record = requireNonNull(view.get(key), "the host's store has lost a row");
    if (record.size() > sizeMax) {
      throw new LocalFault("the row " + key + " has over " + sizeMax + " bytes");
    }
    out.writeInt(record.size());
    out.write(record.array());
  }

  private void restoreStores(Stores stores, Hash appHash) throws IOException {
    Bytes record = readRecord(PAGE_BYTES_MAX);
    Roots roots = Roots.decodeUntrusted(record, stores);
    require(
        roots.appHash().equals(appHash), "the stores' roots do not have the app hash " + appHash);
    for (StoreKey store : roots.stores()) {
      restoreTree(store, SparseTree.topPageKey(store), 0, roots.of(store));
    }
    keep(Roots.KEY, record);
    flush();
  }

  private void restoreTree(StoreKey store, Bytes pageKey, int depth, Subtree tree)
      throws IOException {
    if (tree instanceof Subtree.Leaf leaf) {
      Bytes value = readRecord(VALUE_BYTES_MAX);
      require(
          Ics23.leafHash(pathOf(leaf), value).equals(leaf.hash()),
          "an entry does not match its hash");
      keep(store.qualify(leaf.key()), value);
    } else if (tree instanceof Subtree.Branch) {
      Bytes record = readRecord(PAGE_BYTES_MAX);
      List<Subtree> slots = TreePage.CODEC.decodeUntrusted(record).slots();
      require(
          slots.size() == TreePage.WIDTH && Subtree.join(slots).equals(tree),
          "a page does not match its hash");
      for (int slot = 0; slot < TreePage.WIDTH; slot++) {
        // A lone leaf gives the same hash in any of the empty slots around it.
        if (slots.get(slot) instanceof Subtree.Leaf leaf) {
          require(TreePage.slotOf(pathOf(leaf), depth) == slot, "an entry is in the wrong slot");
        }
        restoreTree(store, TreePage.keyBelow(pageKey, slot), depth + 1, slots.get(slot));
      }
      keep(pageKey, record);
    }
  }

  private Bytes readRecord(int sizeMax) throws IOException {
    int size = in.readInt();
    require(size > 0 && size <= sizeMax, "a record claims " + size + " bytes");
    byte[] record = new byte[size];
    in.readFully(record);
    return Bytes.wrap(record);
  }

  private void keep(Bytes key, Bytes value) {
    batch.put(key, value);
    batchBytes += key.size() + value.size() + ROW_OVERHEAD_BYTES;
    if (batchBytes >= BATCH_BYTES) {
      flush();
    }
  }

  private void flush() {
    rows.commit(batch, new Heights(height, height, height));
    batch.clear();
    batchBytes = 0;
  }

  private static Hash pathOf(Subtree.Leaf leaf) {
    return Hash.of(leaf.key().array());
  }
}
