package org.vatchain.cdp.store;

import com.google.common.collect.Iterators;
import com.google.common.io.ByteStreams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Database;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.disk.Disk;

/**
 * A CDP's state after one step, as a stream: the same bytes on every replica, and all of them
 * covered by the CDP's hash.
 *
 * <p>It is the encoded {@link Head}, then for each track its checkpoint and its entries. The head
 * and each entry follow a 4-byte big-endian length; the head gives every other size.
 */
public final class Archive {
  private static final int HEAD_BYTES_MAX = 4096;

  /** A restore holds this much in memory between writes. */
  private static final int TRANSACTION_BYTES_MAX = 8 << 20;

  private static final int CHANGE_OVERHEAD_BYTES = 128;

  private Archive() {}

  /**
   * Streams the state after a committed step. The CDP may be running, closed or further on, but
   * must not retire a later step until this returns.
   */
  public static void write(Disk disk, Path directory, long step, Hash hash, OutputStream stream)
      throws IOException {
    DataOutputStream out = new DataOutputStream(stream);
    try (Database database = StoreFiles.openReader(disk, directory)) {
      Head head = new StepLog(database).headAt(step);
      if (head == null || !head.hash().equals(hash)) {
        throw new LocalFault(directory + " does not hold step " + step + " with hash " + hash);
      }
      writeFramed(out, Head.CODEC.encode(head));
      Journal journal = new Journal(database);
      for (int i = 0; i < head.tracks().size(); i++) {
        int index = i;
        Track track = head.track(index);
        try (InputStream checkpoint = new CheckpointFiles(disk, directory).read(index, track)) {
          checkpoint.transferTo(out);
        }
        Iterator<Bytes> entries =
            new JournalReader(skip -> journal.readAfter(index, skip), track.start(), track.end());
        while (entries.hasNext()) {
          writeFramed(out, entries.next());
        }
      }
    }
  }

  /**
   * Builds a CDP in a new directory from an untrusted stream, and reads no byte past the archive.
   * The head is checked first, so memory and disk are bounded by what the trusted state needs.
   *
   * @throws BadInput if the stream is not the state that has this hash; the caller then deletes the
   *     directory
   */
  @CanIgnoreReturnValue
  public static Head restore(Disk disk, Path directory, Hash hash, InputStream stream)
      throws IOException {
    Head head = receive(disk, directory, hash, stream);
    rebuild(disk, directory, head);
    return head;
  }

  /** The first half of {@link #restore}: it reads, checks and stores the whole archive. */
  public static Head receive(Disk disk, Path directory, Hash hash, InputStream stream)
      throws IOException {
    DataInputStream in = new DataInputStream(stream);
    try {
      Bytes encodedHead = readFramed(in, HEAD_BYTES_MAX);
      require(Head.hashOf(encodedHead).equals(hash), "its head does not have the hash " + hash);
      Head head = Head.CODEC.decodeUntrusted(encodedHead);
      try (Database database = StoreFiles.open(disk, Directories.create(directory))) {
        database.dropJournal();
        CheckpointFiles files = new CheckpointFiles(disk, directory);
        for (int index = 0; index < head.tracks().size(); index++) {
          restoreCheckpoint(files, index, head.track(index), in);
          restoreEntries(database, index, head.track(index), in);
        }
      }
      return head;
    } catch (EOFException e) {
      throw new BadInput("an archive is damaged: it ends early", e);
    }
  }

  /** The second half, which needs no stream: it works out the keys and values. */
  public static void rebuild(Disk disk, Path directory, Head head) {
    try (Database database = StoreFiles.open(disk, directory)) {
      database.dropJournal();
      rebuildKeyValues(database, new CheckpointFiles(disk, directory), head.track(Head.DELTAS));
      database.transact(() -> new StepLog(database).startAt(head));
    } catch (IOException e) {
      throw new LocalFault("cannot rebuild " + directory, e);
    }
  }

  private static void restoreCheckpoint(
      CheckpointFiles files, int index, Track track, InputStream in) throws IOException {
    Checkpoint expected = track.checkpoint();
    if (expected != null) {
      Content content = out -> ByteStreams.limit(in, expected.size()).transferTo(out);
      require(
          files.write(index, track.start(), content).equals(expected),
          "a checkpoint does not have the hash " + expected.hash());
    }
  }

  private static void restoreEntries(Database database, int index, Track track, DataInputStream in)
      throws IOException {
    Journal journal = new Journal(database);
    Mark position = track.start();
    while (position.entries() < track.end().entries()) {
      Mark before = position;
      List<Bytes> entries = new ArrayList<>();
      while (position.entries() < track.end().entries()
          && position.bytes() - before.bytes() < TRANSACTION_BYTES_MAX) {
        Bytes entry = readFramed(in, track.end().bytes() - position.bytes());
        entries.add(entry);
        position = position.after(entry);
      }
      database.transact(() -> journal.append(index, before.entries(), entries));
    }
    require(
        position.equals(track.end()), "a journal does not have the hash " + track.end().chain());
  }

  /** Parses only bytes that have been checked against their hashes. */
  private static void rebuildKeyValues(Database database, CheckpointFiles files, Track deltas)
      throws IOException {
    Journal journal = new Journal(database);
    Iterator<Bytes> entries =
        new JournalReader(
            skip -> journal.readAfter(Head.DELTAS, skip), deltas.start(), deltas.end());
    try (InputStream base = files.read(Head.DELTAS, deltas)) {
      Iterator<Change> changes =
          Iterators.concat(
              SortedRun.read(base),
              Iterators.concat(
                  Iterators.transform(entries, delta -> Change.decodeAll(delta).iterator())));
      while (changes.hasNext()) {
        List<Change> batch = new ArrayList<>();
        for (long bytes = 0; bytes < TRANSACTION_BYTES_MAX && changes.hasNext(); ) {
          Change change = changes.next();
          batch.add(change);
          bytes += change.size() + CHANGE_OVERHEAD_BYTES;
        }
        database.transact(() -> KeyValueTable.writeAll(database, batch));
      }
    }
  }

  private static void writeFramed(DataOutputStream out, Bytes bytes) throws IOException {
    out.writeInt(bytes.size());
    out.write(bytes.array());
  }

  private static Bytes readFramed(DataInputStream in, long sizeMax) throws IOException {
    int size = in.readInt();
    require(
        size >= 0 && size <= Math.min(sizeMax, HashedStore.ENTRY_BYTES_MAX),
        "a record claims " + size + " bytes");
    byte[] bytes = new byte[size];
    in.readFully(bytes);
    return Bytes.wrap(bytes);
  }

  private static void require(boolean holds, String fault) {
    if (!holds) {
      throw new BadInput("an archive is damaged: " + fault);
    }
  }
}
