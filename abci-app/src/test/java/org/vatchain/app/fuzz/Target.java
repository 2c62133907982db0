package org.vatchain.app.fuzz;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.vatchain.cdp.BadInput;

/**
 * A parser of untrusted bytes. Whatever it is given, it refuses with {@link BadInput}, or accepts
 * something that it can write back. Any other exception is a finding.
 */
interface Target {
  /** Valid inputs to start from. They are made here, so they follow the formats. */
  List<byte[]> seeds() throws IOException;

  void parse(byte[] input) throws IOException;

  default void close() {}

  /** Whether the input was accepted. */
  @CanIgnoreReturnValue
  default boolean accepts(byte[] input) throws IOException {
    try {
      parse(input);
      return true;
    } catch (BadInput refused) {
      return false;
    }
  }

  /** For a target with several ways in, of which the first byte picks one. */
  static byte[] via(int way, byte[] content) {
    return ByteBuffer.allocate(1 + content.length).put((byte) way).put(content).array();
  }

  static int wayOf(byte[] input, int ways) {
    return input.length == 0 ? 0 : Math.floorMod(input[0], ways);
  }

  static byte[] contentOf(byte[] input) {
    return Arrays.copyOfRange(input, Math.min(1, input.length), input.length);
  }
}
