package org.vatchain.app.swingset;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.DataFormatException;
import java.util.zip.GZIPInputStream;
import java.util.zip.Inflater;
import org.vatchain.cosmos.sdk.ErrorCode;

/** Unpacks a stranger's gzip alike on every JDK. */
final class Gzip {
  private Gzip() {}

  /** Takes exactly one member: JDKs disagree on what may follow one, so none reads past it. */
  static byte[] unpack(ByteString gzipped, int size) {
    Inflater inflater = new Inflater(true);
    try {
      InputStream in = new ByteArrayInputStream(gzipped.toByteArray());
      // This reads the header, and no more.
      new GZIPInputStream(in).close();
      ByteBuffer rest = ByteBuffer.wrap(in.readAllBytes()).order(ByteOrder.LITTLE_ENDIAN);
      inflater.setInput(rest);
      byte[] plain = new byte[size + 1];
      if (inflater.inflate(plain) != size || !inflater.finished()) {
        throw ErrorCode.INVALID_REQUEST.because(
            "the bundle does not unpack to its uncompressed_size, " + size);
      }
      int checksum = Hashing.crc32().hashBytes(plain, 0, size).asInt();
      if (rest.remaining() != 2 * Integer.BYTES || rest.getInt() != checksum) {
        throw new DataFormatException("the trailer is wrong");
      }
      return Arrays.copyOf(plain, size);
    } catch (IOException | DataFormatException e) {
      throw ErrorCode.INVALID_REQUEST.because("the compressed bundle is not valid gzip");
    } finally {
      inflater.end();
    }
  }
}
