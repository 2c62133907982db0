package org.vatchain.cdp.store;

import com.google.common.collect.AbstractIterator;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;

/**
 * The format of a base: changes in key order, each as a 4-byte big-endian length and the key, then
 * the same for the value. The length -1 stands for an absent value, which a base never holds.
 */
final class SortedRun {
  private static final int ABSENT = -1;

  private static final int PIECE_BYTES = 64 << 10;

  /** A run that has been read up to a value. */
  private static final class Cursor {
    static final Comparator<Cursor> BY_KEY_NEWEST_FIRST =
        Comparator.<Cursor, Bytes>comparing(cursor -> cursor.key)
            .thenComparingInt(cursor -> cursor.age);

    final DataInputStream in;
    final int age;
    Bytes key = Bytes.EMPTY;
    int valueSize;

    Cursor(InputStream run, int age) {
      in = new DataInputStream(run);
      this.age = age;
    }

    /** Joins the queue at its next change, if it has one. */
    void advanceIn(Queue<Cursor> cursors) throws IOException {
      int first = in.read();
      if (first < 0) {
        return;
      }
      int keySize = first << 24 | in.readUnsignedByte() << 16 | in.readUnsignedShort();
      if (keySize < 0) {
        throw new IOException("a key claims " + keySize + " bytes");
      }
      key = Bytes.wrap(in.readNBytes(keySize));
      valueSize = in.readInt();
      cursors.add(this);
    }
  }

  private SortedRun() {}

  static void write(Iterator<Change> changes, OutputStream stream) throws IOException {
    DataOutputStream out = new DataOutputStream(stream);
    while (changes.hasNext()) {
      Change change = changes.next();
      out.writeInt(change.key().size());
      out.write(change.key().array());
      Bytes value = change.value();
      out.writeInt(value == null ? ABSENT : value.size());
      out.write(value == null ? Bytes.EMPTY.array() : value.array());
    }
  }

  /**
   * Writes the newest change to each key, unless that deletes it. Values pass through in pieces,
   * since each of many runs may be at a large one.
   */
  static void merge(Collection<InputStream> newestFirst, OutputStream stream, Runnable betweenKeys)
      throws IOException {
    DataOutputStream out = new DataOutputStream(stream);
    Queue<Cursor> cursors = new PriorityQueue<>(Cursor.BY_KEY_NEWEST_FIRST);
    int age = 0;
    for (InputStream run : newestFirst) {
      new Cursor(run, age++).advanceIn(cursors);
    }
    byte[] piece = new byte[PIECE_BYTES];
    Bytes lastKey = null;
    while (!cursors.isEmpty()) {
      betweenKeys.run();
      Cursor next = cursors.remove();
      boolean kept = next.valueSize != ABSENT && !next.key.equals(lastKey);
      if (kept) {
        out.writeInt(next.key.size());
        out.write(next.key.array());
        out.writeInt(next.valueSize);
      }
      // A value that is dropped is still read, since a base's hash covers it.
      for (int left = next.valueSize; left > 0; left -= PIECE_BYTES) {
        int size = Math.min(left, PIECE_BYTES);
        next.in.readFully(piece, 0, size);
        if (kept) {
          out.write(piece, 0, size);
        }
      }
      lastKey = next.key;
      next.advanceIn(cursors);
    }
  }

  /** Reads a run that is known to be sound. A failed read is an {@link UncheckedIOException}. */
  static Iterator<Change> read(InputStream in) {
    return new AbstractIterator<>() {
      @Override
      protected @Nullable Change computeNext() {
        try {
          byte[] keySize = in.readNBytes(Integer.BYTES);
          if (keySize.length == 0) {
            return endOfData();
          }
          Bytes key = Bytes.wrap(in.readNBytes(ByteBuffer.wrap(keySize).getInt()));
          int valueSize = ByteBuffer.wrap(in.readNBytes(Integer.BYTES)).getInt();
          return new Change(key, valueSize == ABSENT ? null : Bytes.wrap(in.readNBytes(valueSize)));
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    };
  }
}
