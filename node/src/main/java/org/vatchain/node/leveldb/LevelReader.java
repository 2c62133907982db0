package org.vatchain.node.leveldb;

import com.google.common.collect.Iterators;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.iq80.leveldb.impl.InternalKey;
import org.iq80.leveldb.impl.LogMonitor;
import org.iq80.leveldb.impl.LogReader;
import org.iq80.leveldb.impl.SequenceNumber;
import org.iq80.leveldb.impl.ValueType;
import org.iq80.leveldb.impl.VersionEdit;
import org.iq80.leveldb.util.Slice;
import org.iq80.leveldb.util.SliceInput;
import org.iq80.leveldb.util.Slices;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Damage;
import org.vatchain.cdp.disk.Directories;

/**
 * Reads a LevelDB, whose owner may be running. The library's own way to open one rewrites it, so
 * this uses only its decoders. A database that does not exist is empty, and any failure is {@link
 * Damage}. For one thread at a time.
 */
public final class LevelReader {
  /** How often a read starts again because the owner has merged a file away. */
  private static final int ATTEMPTS_MAX = 5;

  private static final Comparator<LevelTable> NEWEST_FIRST =
      Comparator.comparingInt(LevelTable::level)
          .thenComparingLong(table -> -table.listed().getNumber());

  /** A crash can cut a log's last record short, and its owner too then goes on without it. */
  private static final LogMonitor LENIENT =
      new LogMonitor() {
        @Override
        public void corruption(long bytes, String reason) {}

        @Override
        public void corruption(long bytes, Throwable reason) {}
      };

  private final Path directory;
  private final NavigableMap<InternalKey, Slice> logged = new TreeMap<>(LevelTable.ORDER);
  private List<LevelTable> tables = List.of();
  private boolean loaded;

  public LevelReader(Path directory) {
    this.directory = directory;
  }

  public @Nullable Bytes get(Bytes key) {
    for (int attempt = 1; ; attempt++) {
      try {
        load();
        return find(Slices.wrappedBuffer(key.array()));
      } catch (IOException | RuntimeException e) {
        loaded = false;
        if (!(e instanceof NoSuchFileException) || attempt == ATTEMPTS_MAX) {
          throw damage(e);
        }
      }
    }
  }

  /** Reads the logs and the list of tables, and no table. */
  public void checkHead() {
    try {
      load();
    } catch (IOException | RuntimeException e) {
      throw damage(e);
    }
  }

  /** Visits every row, in the order of the keys. The owner must be stopped. */
  public void forEach(BiConsumer<Bytes, Bytes> visitor) {
    Slice previous = null;
    for (Iterator<Map.Entry<InternalKey, Slice>> writes = allWrites(); writes.hasNext(); ) {
      Map.Entry<InternalKey, Slice> write = writes.next();
      Slice key = write.getKey().getUserKey();
      Bytes value = valueOf(write);
      if (!key.equals(previous) && value != null) {
        visitor.accept(Bytes.wrap(key.copyBytes()), value);
      }
      previous = key;
    }
  }

  private @Nullable Bytes find(Slice key) throws IOException {
    InternalKey newest = new InternalKey(key, SequenceNumber.MAX_SEQUENCE_NUMBER, ValueType.VALUE);
    Map.Entry<InternalKey, Slice> write = logged.ceilingEntry(newest);
    Iterator<LevelTable> older = Iterators.filter(tables.iterator(), table -> table.spans(key));
    while (write == null || !write.getKey().getUserKey().equals(key)) {
      if (!older.hasNext()) {
        return null;
      }
      write = older.next().firstFrom(newest);
    }
    return valueOf(write);
  }

  /** The tables of a level do not overlap, but for level 0's. So few are in memory at once. */
  private Iterator<Map.Entry<InternalKey, Slice>> allWrites() {
    checkHead();
    List<Iterator<Map.Entry<InternalKey, Slice>>> runs = new ArrayList<>();
    runs.add(logged.entrySet().iterator());
    tables.stream()
        .sorted(Comparator.comparing(table -> table.listed().getSmallest(), LevelTable.ORDER))
        .collect(
            Collectors.groupingBy(
                table -> table.level() == 0 ? -table.listed().getNumber() : table.level()))
        .values()
        .forEach(
            run -> runs.add(Iterators.concat(Iterators.transform(run.iterator(), this::read))));
    return Iterators.mergeSorted(runs, Map.Entry.comparingByKey(LevelTable.ORDER));
  }

  private Iterator<Map.Entry<InternalKey, Slice>> read(LevelTable table) {
    try {
      return table.all().iterator();
    } catch (IOException | RuntimeException e) {
      throw damage(e);
    }
  }

  /** The logs come first: one that has gone meanwhile is then in the manifest's tables. */
  private void load() throws IOException {
    if (loaded) {
      return;
    }
    logged.clear();
    List<Path> files = Directories.list(directory);
    for (Path file : files) {
      if (file.toString().endsWith(".log")) {
        readRecords(file, batch -> addBatch(batch.input()));
      }
    }
    Map<Long, LevelTable> live = new HashMap<>();
    Path current = directory.resolve("CURRENT");
    // Only this file leads to the tables, so rows without it are damage.
    if (Files.exists(current) || files.stream().anyMatch(LevelReader::holdsRows)) {
      List<VersionEdit> edits = new ArrayList<>();
      readRecords(
          directory.resolve(Files.readString(current).strip()),
          edit -> edits.add(new VersionEdit(edit)));
      if (edits.isEmpty()) {
        throw new IOException("CURRENT or the manifest that it names is empty");
      }
      edits.forEach(edit -> apply(edit, live));
    }
    tables = live.values().stream().sorted(NEWEST_FIRST).toList();
    loaded = true;
  }

  private static boolean holdsRows(Path file) {
    return MoreFiles.getFileExtension(file).matches("log|ldb|sst");
  }

  private void apply(VersionEdit edit, Map<Long, LevelTable> live) {
    edit.getDeletedFiles().values().forEach(live::remove);
    edit.getNewFiles()
        .forEach(
            (level, file) -> live.put(file.getNumber(), new LevelTable(directory, level, file)));
  }

  private void addBatch(SliceInput batch) {
    long sequence = batch.readLong();
    for (int left = batch.readInt(); left > 0; left--) {
      ValueType type = ValueType.getValueTypeByPersistentId(batch.readByte());
      logged.put(
          new InternalKey(Slices.readLengthPrefixedBytes(batch), sequence++, type),
          type == ValueType.VALUE ? Slices.readLengthPrefixedBytes(batch) : Slices.EMPTY_SLICE);
    }
  }

  private static void readRecords(Path file, Consumer<Slice> visitor) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      LogReader log = new LogReader(channel, LENIENT, true, 0);
      for (Slice record = next(log); record != null; record = next(log)) {
        visitor.accept(record);
      }
    }
  }

  private static @Nullable Slice next(LogReader log) {
    try {
      return log.readRecord();
    } catch (IndexOutOfBoundsException endsWithinAHeader) {
      return null;
    }
  }

  private static @Nullable Bytes valueOf(Map.Entry<InternalKey, Slice> write) {
    return write.getKey().getValueType() == ValueType.VALUE
        ? Bytes.wrap(write.getValue().copyBytes())
        : null;
  }

  private Damage damage(Exception cause) {
    return cause instanceof NoSuchFileException lost
        ? new Damage(directory, lost.getFile() + " is missing")
        : new Damage(directory, cause);
  }
}
