package org.vatchain.cdp.store;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.disk.Database;
import org.vatchain.cdp.disk.RowSum;

/**
 * The committed steps that are not retired yet, many to a row. Nothing here is hashed.
 *
 * <p>The oldest row is the floor. It keeps only the head of a retired step, and so marks how far
 * back checkpoints and journal entries are still needed.
 */
final class StepLog {
  static final String CREATE_STEPS =
      "CREATE TABLE steps (last_step INTEGER PRIMARY KEY, head BLOB NOT NULL, batch BLOB NOT NULL)";
  static final String CREATE_RETIRED =
      "CREATE TABLE retired (id INTEGER PRIMARY KEY CHECK (id = 0), step INTEGER NOT NULL)";

  static final String FILL_SUMS =
      "UPDATE steps SET head_sum = row_sum('step ' || last_step, head),"
          + " batch_sum = row_sum('step ' || last_step, batch)";

  private static final int BATCH_BYTES_MAX = 1 << 20;

  private record Batch(List<SavedStep> steps) {
    static final Codec<Batch> CODEC = Codec.of(Batch.class);

    @Nullable SavedStep find(long step) {
      long index = steps.isEmpty() ? -1 : step - steps.get(0).step();
      return index >= 0 && index < steps.size() ? steps.get((int) index) : null;
    }
  }

  private static final Batch NO_STEPS = new Batch(List.of());

  private final Database database;
  private final String heads;
  private final String batches;

  /** Steps are read in sequence, so one decoded batch serves many reads. */
  private Batch lastRead = NO_STEPS;

  StepLog(Database database) {
    this.database = database;
    heads =
        "SELECT last_step, head, "
            + database.columnSince(StoreFiles.SUMS, "head_sum")
            + " FROM steps";
    batches =
        "SELECT last_step, batch, "
            + database.columnSince(StoreFiles.SUMS, "batch_sum")
            + " FROM steps";
  }

  long retired() {
    Long step = database.first("SELECT step FROM retired", row -> row.getLong(1));
    return step == null ? 0 : step;
  }

  Head latest() {
    Head head = database.first(heads + " ORDER BY last_step DESC LIMIT 1", this::head);
    return head == null ? Head.EMPTY : head;
  }

  /** The head after {@code step}, unless that step is unknown or long retired. */
  @Nullable Head headAt(long step) {
    if (step == 0) {
      return Head.EMPTY;
    }
    Head head = database.first(heads + " WHERE last_step = ?", this::head, step);
    SavedStep saved = head == null ? find(step) : null;
    return saved == null ? head : Head.CODEC.decode(saved.head());
  }

  @Nullable SavedStep find(long step) {
    if (lastRead.find(step) == null) {
      lastRead = batchHolding(step);
    }
    SavedStep found = lastRead.find(step);
    if (lastRead.find(step + 1) == null) {
      // A step of any size may end a batch, and must not stay in memory.
      lastRead = NO_STEPS;
    }
    return found;
  }

  void readAll() {
    database.all(heads, row -> checked(row).size());
    database.all(batches, row -> checked(row).size());
  }

  void append(List<SavedStep> steps) {
    for (List<SavedStep> batch : Batches.of(steps, SavedStep::size, BATCH_BYTES_MAX)) {
      SavedStep last = batch.get(batch.size() - 1);
      insert(last.step(), last.head(), new Batch(batch));
    }
  }

  /** Begins the log of a restored CDP, which knows no step before this head. */
  void startAt(Head head) {
    insert(head.step(), Head.CODEC.encode(head), NO_STEPS);
    retire(head.step());
  }

  void truncate(long lastKept) {
    List<SavedStep> split = batchHolding(lastKept + 1).steps;
    database.update("DELETE FROM steps WHERE last_step > ?", lastKept);
    append(split.stream().filter(saved -> saved.step() <= lastKept).toList());
    lastRead = NO_STEPS;
  }

  /** Forgets the rows that hold only retired steps, and returns the floor's head. */
  @CanIgnoreReturnValue
  Head retire(long upToStep) {
    database.update("INSERT OR REPLACE INTO retired VALUES (0, ?)", upToStep);
    Head floor =
        database.first(
            heads + " WHERE last_step <= ? ORDER BY last_step DESC LIMIT 1", this::head, upToStep);
    if (floor == null) {
      return Head.EMPTY;
    }
    database.update("DELETE FROM steps WHERE last_step <= ?", floor.step());
    insert(floor.step(), Head.CODEC.encode(floor), NO_STEPS);
    lastRead = NO_STEPS;
    return floor;
  }

  private void insert(long lastStep, Bytes head, Batch batch) {
    Bytes key = keyOf(lastStep);
    Bytes steps = Batch.CODEC.encode(batch);
    database.update(
        "INSERT INTO steps VALUES (?, ?, ?, ?, ?)",
        lastStep,
        head,
        steps,
        RowSum.of(key, head),
        RowSum.of(key, steps));
  }

  private Batch batchHolding(long step) {
    Batch batch =
        database.first(
            batches + " WHERE last_step >= ? ORDER BY last_step LIMIT 1", this::batch, step);
    return batch == null ? NO_STEPS : batch;
  }

  private Head head(ResultSet row) throws SQLException {
    return Head.CODEC.decode(checked(row));
  }

  private Batch batch(ResultSet row) throws SQLException {
    return Batch.CODEC.decode(checked(row));
  }

  @CanIgnoreReturnValue
  private Bytes checked(ResultSet row) throws SQLException {
    return database.checked(keyOf(row.getLong(1)), row, 2);
  }

  private static Bytes keyOf(long lastStep) {
    return Bytes.of("step " + lastStep);
  }
}
