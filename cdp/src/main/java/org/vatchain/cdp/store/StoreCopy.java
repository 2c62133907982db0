package org.vatchain.cdp.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;

/**
 * A CDP's state after a committed step, with writes that stay in memory. It takes no lock, so the
 * CDP may be running. Its log cannot be checkpointed while this is open. For one thread at a time.
 */
public final class StoreCopy implements KeyValues, AutoCloseable {
  /** Of the former values that take the store back to the step. */
  private static final long REWOUND_BYTES_MAX = 32 << 20;

  private record Stored(StoreReader reader) implements CommittedValues {
    @Override
    public @Nullable Bytes get(Bytes key) {
      return reader.get(key);
    }

    @Override
    public @Nullable Bytes keyAfter(Bytes key, Predicate<Bytes> wanted) {
      Bytes next = reader.keyAfter(key);
      while (next != null && !wanted.test(next)) {
        next = reader.keyAfter(next);
      }
      return next;
    }
  }

  private final StoreReader reader;
  private final Head head;
  private final PendingWrites values;
  private final List<Change> rewound;
  private long writtenBytes;

  private StoreCopy(StoreReader reader, Path directory, long step, Hash hash) {
    this.reader = reader;
    Head found = reader.headAt(step);
    if (found == null || !found.hash().equals(hash)) {
      throw new LocalFault(directory + " has no step " + step + " with the hash " + hash);
    }
    head = found;
    values = new PendingWrites(new Stored(reader));
    long bytes = 0;
    for (long later = reader.latest().step(); later > step; later--) {
      SavedStep saved = reader.saved(later);
      if (saved == null) {
        throw new LocalFault(directory + " has retired step " + later);
      }
      for (Change former : saved.formerValues()) {
        values.apply(former);
        bytes += former.size() + HashedStore.CHANGE_OVERHEAD_BYTES;
      }
      if (bytes > REWOUND_BYTES_MAX) {
        throw new LocalFault(directory + " has changed too much since step " + step);
      }
    }
    rewound = values.differences();
  }

  /** Opens the state after a step, back to the last retired one, which must have this hash. */
  public static StoreCopy open(Path directory, long step, Hash hash) {
    StoreReader reader = StoreReader.open(directory);
    try {
      return new StoreCopy(reader, directory, step, hash);
    } catch (RuntimeException e) {
      reader.close();
      throw e;
    }
  }

  @Override
  public @Nullable Bytes get(Bytes key) {
    return values.get(key);
  }

  @Override
  public void set(Bytes key, @Nullable Bytes value) {
    Change change = new Change(key, value);
    values.apply(change);
    writtenBytes += change.size() + HashedStore.CHANGE_OVERHEAD_BYTES;
  }

  @Override
  public @Nullable Bytes keyAfter(Bytes key) {
    return values.keyAfter(key);
  }

  /** No less than the memory that the writes hold. */
  public long writtenBytes() {
    return writtenBytes;
  }

  public void undoWrites() {
    values.clear();
    rewound.forEach(values::apply);
    writtenBytes = 0;
  }

  public Track track(int track) {
    return head.track(track);
  }

  public InputStream readCheckpoint(int track) throws IOException {
    return reader.checkpoint(track, track(track));
  }

  /** A track's entries from a mark on. Reading them to their end checks their running hash. */
  public Iterator<Bytes> entriesAfter(int track, Mark mark) {
    return reader.entries(track, mark, track(track).end());
  }

  @Override
  public void close() {
    reader.close();
  }
}
