package org.vatchain.cdp.store;

import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Database;
import org.vatchain.cdp.disk.RowSum;

/** Rehashes a CDP's files. What cannot be read at all is thrown, and not listed. */
public final class StoreCheck {
  /** About 100 MB of memory, for keys of an ordinary length. */
  private static final int WINDOW_KEYS_MAX = 500_000;

  private StoreCheck() {}

  /** What SQLite finds wrong with a file's pages and indexes. */
  public static List<String> integrityFaults(Database database) {
    return database.all("PRAGMA integrity_check(5)", row -> row.getString(1)).stream()
        .filter(line -> !line.equals("ok"))
        .map(line -> "SQLite finds its file damaged: " + line)
        .toList();
  }

  public static List<String> integrityFaults(StoreReader store) {
    return integrityFaults(store.database());
  }

  /**
   * Checks every checkpoint and journal that a head names, and returns how many bytes they have.
   */
  public static long rehash(StoreReader store, Head head) {
    long bytes = 0;
    for (int index = 0; index < head.tracks().size(); index++) {
      Track track = head.track(index);
      try (InputStream checkpoint = store.checkpoint(index, track)) {
        bytes += ByteStreams.exhaust(checkpoint);
      } catch (IOException e) {
        throw new LocalFault("cannot read a checkpoint", e);
      }
      for (Iterator<Bytes> entries = store.entries(index, track); entries.hasNext(); ) {
        bytes += entries.next().size();
      }
    }
    return bytes;
  }

  /**
   * The first keys whose rows are not what the base and the deltas make them, or do not match their
   * sums. Only this finds a row that is lost. Call {@link #rehash} first.
   */
  public static List<Bytes> wrongKeys(StoreReader store, int limit) {
    Track deltas = store.latest().track(Head.DELTAS);
    try (InputStream base = store.checkpoint(Head.DELTAS, deltas)) {
      Fold fold =
          new Fold(SortedRun.read(base), () -> store.entries(Head.DELTAS, deltas), WINDOW_KEYS_MAX);
      RowCheck check = new RowCheck(fold, limit);
      store
          .database()
          .scan(
              "SELECT key, value, " + store.sumColumn() + " FROM kv ORDER BY key",
              row -> {
                Bytes key = Bytes.wrap(row.getBytes(1));
                Bytes value = Bytes.wrap(row.getBytes(2));
                return check.visit(key, Hash.of(value.array()), RowSum.holds(key, value, row, 3));
              });
      return check.finish();
    } catch (IOException | UncheckedIOException e) {
      throw new LocalFault("cannot read the base", e);
    }
  }

  /** Checks the steps that are saved for a replay or a rollback, which no hash covers. */
  public static void readSavedSteps(StoreReader store) {
    store.readSavedSteps();
  }

  /** Walks the rows beside what is due. */
  private static final class RowCheck {
    private final Fold fold;
    private final int limit;
    private final List<Bytes> wrong = new ArrayList<>();
    private Fold.@Nullable Digest due;

    RowCheck(Fold fold, int limit) {
      this.fold = fold;
      this.limit = limit;
      due = fold.next();
    }

    boolean visit(Bytes key, Hash value, boolean matchesSum) {
      listMissingBefore(key);
      if (wrong.size() < limit && !(matchesSum && new Fold.Digest(key, value).equals(due))) {
        wrong.add(key);
      }
      if (due != null && due.key().equals(key)) {
        due = fold.next();
      }
      return wrong.size() < limit;
    }

    List<Bytes> finish() {
      listMissingBefore(null);
      return wrong;
    }

    private void listMissingBefore(@Nullable Bytes key) {
      while (wrong.size() < limit && due != null && (key == null || due.key().compareTo(key) < 0)) {
        wrong.add(due.key());
        due = fold.next();
      }
    }
  }
}
