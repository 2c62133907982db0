package org.vatchain.node.leveldb;

import java.io.IOException;
import java.nio.file.Path;
import org.iq80.leveldb.DB;
import org.iq80.leveldb.Options;
import org.iq80.leveldb.impl.DbImpl;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.LocalFault;

/** Makes a new LevelDB. The caller syncs its files once this is closed. */
public final class LevelWriter implements AutoCloseable {
  private final Path directory;
  private final DB database;

  public LevelWriter(Path directory) {
    this.directory = directory;
    try {
      database = new DbImpl(new Options().errorIfExists(true), directory.toFile());
    } catch (IOException e) {
      throw new LocalFault("cannot create " + directory, e);
    }
  }

  public void put(Bytes key, Bytes value) {
    try {
      database.put(key.array(), value.array());
    } catch (RuntimeException | InternalError e) {
      // The log is mapped into memory, where a full disk is an InternalError.
      throw new LocalFault("cannot write " + directory, e);
    }
  }

  @Override
  public void close() {
    try {
      database.close();
      // Go's LevelDB drops the start of this library's log, which its manifest counts as written.
      // Opening the database again moves the log into a table.
      new DbImpl(new Options(), directory.toFile()).close();
    } catch (IOException e) {
      throw new LocalFault("cannot write " + directory, e);
    }
  }
}
