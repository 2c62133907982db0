package org.vatchain.cdp.store;

import com.google.common.collect.AbstractIterator;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;

/**
 * The format of a base: changes in key order, each as a 4-byte big-endian length and the key, then
 * the same for the value. The length -1 stands for an absent value, which a base never holds.
 */
final class SortedRun {
  private static final int ABSENT = -1;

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
