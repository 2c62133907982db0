package org.vatchain.cdp.store;

import static com.google.common.base.Preconditions.checkState;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Damage;
import org.vatchain.cdp.codec.Decoder;
import org.vatchain.cdp.codec.Encoder;
import org.vatchain.cdp.disk.Database;
import org.vatchain.cdp.disk.RowSum;

/**
 * The committed entries of every track, in compressed segments. Where segments divide is local, and
 * no hash depends on it. Entries are numbered from 1.
 */
final class Journal {
  static final String CREATE =
      """
      CREATE TABLE journal (
        track INTEGER, last_entry INTEGER, size INTEGER NOT NULL, segment BLOB NOT NULL,
        PRIMARY KEY (track, last_entry))""";

  static final String FILL_SUMS =
      "UPDATE journal SET sum = row_sum('journal ' || track || '/' || last_entry || '/' || size, segment)";

  /** A smaller segment is still open: the next commit extends it. */
  private static final int SEALED_BYTES_MIN = 16 << 10;

  private static final int SEGMENT_BYTES_MAX = 1 << 20;
  private static final int COMPRESSION_LEVEL = 1;

  /** An entry of a track, with its number there. */
  record Entry(int track, long number, Bytes bytes) {}

  private record Segment(long lastEntry, List<Bytes> entries) {
    long entriesBefore() {
      return lastEntry - entries.size();
    }
  }

  private final Database database;
  private final String segments;

  Journal(Database database) {
    this.database = database;
    segments =
        "SELECT track, last_entry, size, segment, "
            + database.columnSince(StoreFiles.SUMS, "sum")
            + " FROM journal";
  }

  /** Some of the entries that follow the first {@code skipped}; none at the end. */
  List<Bytes> readAfter(int track, long skipped) {
    Segment segment = segmentHolding(track, skipped + 1);
    if (segment == null) {
      return List.of();
    }
    checkState(segment.entriesBefore() <= skipped, "entry %s has been deleted", skipped + 1);
    return segment.entries.subList(
        (int) (skipped - segment.entriesBefore()), segment.entries.size());
  }

  boolean holds(int track, long entry) {
    Segment segment = segmentHolding(track, entry);
    return segment != null && segment.entriesBefore() < entry;
  }

  /** Stores entries of any tracks. A step that restarts a track leaves a gap in its numbers. */
  void append(List<Entry> entries) {
    List<Entry> byTrack = entries.stream().sorted(Comparator.comparingInt(Entry::track)).toList();
    for (int from = 0, to = 1; from < byTrack.size(); to++) {
      Entry first = byTrack.get(from);
      if (to == byTrack.size()
          || byTrack.get(to).track != first.track
          || byTrack.get(to).number != first.number + to - from) {
        append(
            first.track,
            first.number - 1,
            Lists.transform(byTrack.subList(from, to), Entry::bytes));
        from = to;
      }
    }
  }

  /** Stores entries that follow the first {@code before}. */
  void append(int track, long before, List<Bytes> entries) {
    Segment open =
        database.first(
            segments + " WHERE track = ? AND last_entry = ? AND size < ?",
            this::readSegment,
            track,
            before,
            SEALED_BYTES_MIN);
    if (open == null) {
      insert(track, before, entries);
    } else {
      deleteAfter(track, before - 1);
      List<Bytes> joined = ImmutableList.copyOf(Iterables.concat(open.entries, entries));
      insert(track, open.entriesBefore(), joined);
    }
  }

  /** Deletes every entry after the first {@code kept}. */
  void truncate(int track, long kept) {
    Segment split = segmentHolding(track, kept + 1);
    deleteAfter(track, kept);
    if (split != null && split.entriesBefore() < kept) {
      long before = split.entriesBefore();
      insert(track, before, split.entries.subList(0, (int) (kept - before)));
    }
  }

  /** Deletes the segments that hold nothing after the first {@code obsolete} entries. */
  void prune(int track, long obsolete) {
    database.update("DELETE FROM journal WHERE track = ? AND last_entry <= ?", track, obsolete);
  }

  private void deleteAfter(int track, long entry) {
    database.update("DELETE FROM journal WHERE track = ? AND last_entry > ?", track, entry);
  }

  private void insert(int track, long before, List<Bytes> entries) {
    long last = before;
    for (List<Bytes> batch : Batches.of(entries, Bytes::size, SEGMENT_BYTES_MAX)) {
      Encoder segment = new Encoder();
      batch.forEach(segment::bytes);
      last += batch.size();
      Bytes compressed = Bytes.wrap(Zstd.compress(segment.toBytes().array(), COMPRESSION_LEVEL));
      database.update(
          "INSERT INTO journal VALUES (?, ?, ?, ?, ?)",
          track,
          last,
          segment.size(),
          compressed,
          RowSum.of(keyOf(track, last, segment.size()), compressed));
    }
  }

  private @Nullable Segment segmentHolding(int track, long entry) {
    return database.first(
        segments + " WHERE track = ? AND last_entry >= ? ORDER BY last_entry LIMIT 1",
        this::readSegment,
        track,
        entry);
  }

  /** The running hash is known only at a track's end, and by then its entries have been used. */
  private Segment readSegment(ResultSet row) throws SQLException {
    long lastEntry = row.getLong(2);
    int size = row.getInt(3);
    Bytes key = keyOf(row.getInt(1), lastEntry, size);
    List<Bytes> entries = new ArrayList<>();
    try {
      Decoder in =
          new Decoder(Bytes.wrap(Zstd.decompress(database.checked(key, row, 4).array(), size)));
      while (in.hasMore()) {
        entries.add(in.bytes());
      }
    } catch (ZstdException | BadInput e) {
      throw new Damage("the journal in " + database, e);
    }
    return new Segment(lastEntry, entries);
  }

  private static Bytes keyOf(int track, long lastEntry, int size) {
    return Bytes.of("journal " + track + "/" + lastEntry + "/" + size);
  }
}
