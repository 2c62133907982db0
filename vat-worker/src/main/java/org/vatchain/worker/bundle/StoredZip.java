package org.vatchain.worker.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.CRC32;
import org.vatchain.cdp.BadInput;

/**
 * Reads a zip archive as Endo writes one: uncompressed files, end to end, then their directory.
 * Nothing in such an archive can expand or overlap, and every zip reader finds the same files in
 * it. The JDK's readers accept more, and what they accept changes between releases.
 */
final class StoredZip {
  private static final int FILES_MAX = 10_000;

  private static final int FILE_MAGIC = 0x04034b50;
  private static final int ENTRY_MAGIC = 0x02014b50;
  private static final int END_MAGIC = 0x06054b50;
  private static final int FILE_HEADER_BYTES = 30;
  private static final int ENTRY_HEADER_BYTES = 46;
  private static final int END_BYTES = 22;

  /** Flags, method, time, checksum, both sizes and the name's length, which both headers hold. */
  private static final int SHARED_BYTES = 22;

  private final ByteBuffer zip;
  private final Map<String, ByteBuffer> files = new LinkedHashMap<>();
  private int nextFile;
  private int nextEntry;

  private StoredZip(byte[] bytes) {
    zip = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Returns each file's content by its name, in the archive's order. */
  static Map<String, ByteBuffer> read(byte[] bytes) {
    try {
      return new StoredZip(bytes).readAll();
    } catch (IndexOutOfBoundsException e) {
      throw malformed();
    }
  }

  private Map<String, ByteBuffer> readAll() {
    int end = zip.limit() - END_BYTES;
    require(zip.getInt(end) == END_MAGIC && zip.getChar(end + 20) == 0);
    int count = zip.getChar(end + 10);
    if (count > FILES_MAX) {
      throw new BadInput("the bundle holds more than " + FILES_MAX + " files");
    }
    int directory = zip.getInt(end + 16);
    nextEntry = directory;
    for (int i = 0; i < count; i++) {
      readFile(nextEntry, nextFile);
    }
    require(nextFile == directory && nextEntry == end && zip.getInt(end + 12) == end - directory);
    return files;
  }

  private void readFile(int entry, int file) {
    require(zip.getInt(entry) == ENTRY_MAGIC && zip.getInt(entry + 42) == file);
    require(zip.getInt(file) == FILE_MAGIC);
    boolean encrypted = (zip.getChar(entry + 8) & 1) != 0;
    if (encrypted || zip.getChar(entry + 10) != 0) {
      throw new BadInput("the bundle's archive is compressed or encrypted, which vats cannot read");
    }
    require(zip.slice(entry + 8, SHARED_BYTES).equals(zip.slice(file + 6, SHARED_BYTES)));

    int nameSize = zip.getChar(entry + 28);
    ByteBuffer name = zip.slice(entry + ENTRY_HEADER_BYTES, nameSize);
    require(name.equals(zip.slice(file + FILE_HEADER_BYTES, nameSize)));

    int start = file + FILE_HEADER_BYTES + nameSize + zip.getChar(file + 28);
    int size = zip.getInt(entry + 20);
    ByteBuffer content = zip.slice(start, size);
    CRC32 checksum = new CRC32();
    checksum.update(content.duplicate());
    require(zip.getInt(entry + 24) == size && zip.getInt(entry + 16) == (int) checksum.getValue());
    require(files.put(UTF_8.decode(name).toString(), content) == null);

    nextFile = start + size;
    nextEntry += ENTRY_HEADER_BYTES + nameSize + zip.getChar(entry + 30) + zip.getChar(entry + 32);
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw malformed();
    }
  }

  private static BadInput malformed() {
    return new BadInput("the bundle's endoZipBase64 is not a well-formed zip archive");
  }
}
