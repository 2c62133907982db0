package org.vatchain.cdp.store;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.disk.Database;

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

  /** Steps are read in sequence, so one decoded batch serves many reads. */
  private Batch lastRead = NO_STEPS;

  StepLog(Database database) {
    this.database = database;
  }

  long retired() {
    Long step = database.first("SELECT step FROM retired", row -> row.getLong(1));
    return step == null ? 0 : step;
  }

  Head latest() {
    Head head =
        database.first("SELECT head FROM steps ORDER BY last_step DESC LIMIT 1", this::head);
    return head == null ? Head.EMPTY : head;
  }

  /** The head after {@code step}, unless that step is unknown or long retired. */
  @Nullable Head headAt(long step) {
    if (step == 0) {
      return Head.EMPTY;
    }
    Head head = database.first("SELECT head FROM steps WHERE last_step = ?", this::head, step);
    SavedStep saved = head == null ? find(step) : null;
    return saved == null ? head : Head.CODEC.decode(saved.head());
  }

  @Nullable SavedStep find(long step) {
    if (lastRead.find(step) == null) {
      lastRead = batchHolding(step);
    }
    return lastRead.find(step);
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
            "SELECT head FROM steps WHERE last_step <= ? ORDER BY last_step DESC LIMIT 1",
            this::head,
            upToStep);
    if (floor == null) {
      return Head.EMPTY;
    }
    database.update("DELETE FROM steps WHERE last_step <= ?", floor.step());
    insert(floor.step(), Head.CODEC.encode(floor), NO_STEPS);
    lastRead = NO_STEPS;
    return floor;
  }

  private void insert(long lastStep, Bytes head, Batch batch) {
    database.update(
        "INSERT INTO steps VALUES (?, ?, ?)", lastStep, head, Batch.CODEC.encode(batch));
  }

  private Batch batchHolding(long step) {
    Batch batch =
        database.first(
            "SELECT batch FROM steps WHERE last_step >= ? ORDER BY last_step LIMIT 1",
            row -> Batch.CODEC.decode(Bytes.wrap(row.getBytes(1))),
            step);
    return batch == null ? NO_STEPS : batch;
  }

  private Head head(ResultSet row) throws SQLException {
    return Head.CODEC.decode(Bytes.wrap(row.getBytes(1)));
  }
}
