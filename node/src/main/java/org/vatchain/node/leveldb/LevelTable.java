package org.vatchain.node.leveldb;

import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.iq80.leveldb.impl.FileMetaData;
import org.iq80.leveldb.impl.InternalKey;
import org.iq80.leveldb.impl.InternalKeyComparator;
import org.iq80.leveldb.impl.InternalUserComparator;
import org.iq80.leveldb.table.Block;
import org.iq80.leveldb.table.BlockHandle;
import org.iq80.leveldb.table.BlockTrailer;
import org.iq80.leveldb.table.BytewiseComparator;
import org.iq80.leveldb.table.FileChannelTable;
import org.iq80.leveldb.util.PureJavaCrc32C;
import org.iq80.leveldb.util.Slice;
import org.iq80.leveldb.util.TableIterator;
import org.jspecify.annotations.Nullable;

/** One of a database's sorted files, which never change. It is open only while it is read. */
record LevelTable(Path directory, int level, FileMetaData listed) {
  /** By key, and the newest write of a key first. */
  static final InternalKeyComparator ORDER = new InternalKeyComparator(new BytewiseComparator());

  boolean spans(Slice key) {
    return listed.getSmallest().getUserKey().compareTo(key) <= 0
        && listed.getLargest().getUserKey().compareTo(key) >= 0;
  }

  Map.@Nullable Entry<InternalKey, Slice> firstFrom(InternalKey key) throws IOException {
    try (FileChannel file = open()) {
      TableIterator writes = new Checked(file).iterator();
      writes.seek(key.encode());
      return writes.hasNext() ? decoded(writes.next()) : null;
    }
  }

  List<Map.Entry<InternalKey, Slice>> all() throws IOException {
    try (FileChannel file = open()) {
      return Streams.stream(new Checked(file).iterator()).map(LevelTable::decoded).toList();
    }
  }

  /** Go's LevelDB writes the one name, and reads Java's too. */
  private FileChannel open() throws IOException {
    String name = Strings.padStart(Long.toString(listed.getNumber()), 6, '0');
    Path ofJava = directory.resolve(name + ".sst");
    return FileChannel.open(Files.exists(ofJava) ? ofJava : directory.resolve(name + ".ldb"));
  }

  private static Map.Entry<InternalKey, Slice> decoded(Map.Entry<Slice, Slice> write) {
    return Map.entry(new InternalKey(write.getKey()), write.getValue());
  }

  /** The library passes over checksums, and a copy would give damaged rows good ones. */
  private static final class Checked extends FileChannelTable {
    Checked(FileChannel file) throws IOException {
      super("a table", file, new InternalUserComparator(ORDER), true);
    }

    @Override
    protected Block readBlock(BlockHandle handle) throws IOException {
      int size = handle.getDataSize();
      if (size < 0 || size > fileChannel.size()) {
        throw new IOException("a table is shorter than its blocks");
      }
      ByteBuffer block = ByteBuffer.allocate(size + BlockTrailer.ENCODED_LENGTH);
      fileChannel.read(block, handle.getOffset());
      PureJavaCrc32C sum = new PureJavaCrc32C();
      sum.update(block.array(), 0, size + 1);
      if (sum.getMaskedValue() != block.order(ByteOrder.LITTLE_ENDIAN).getInt(size + 1)) {
        throw new IOException("a table does not match its checksum");
      }
      return super.readBlock(handle);
    }
  }
}
