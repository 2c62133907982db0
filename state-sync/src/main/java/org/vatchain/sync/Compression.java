package org.vatchain.sync;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import org.vatchain.cdp.BadInput;

/** A chunk is one Zstandard frame. Peers pool their chunks only if they compress alike. */
final class Compression {
  /** What every chunk but the last expands to. */
  static final int CONTENT_BYTES = 3 << 20;

  /** Room for content that does not compress. CometBFT takes no gRPC response over 4 MiB. */
  static final int CHUNK_BYTES_MAX = CONTENT_BYTES + (64 << 10);

  private static final int LEVEL = 1;

  private Compression() {}

  static byte[] compress(byte[] content) {
    return Zstd.compress(content, LEVEL);
  }

  /** Allocates {@code size} bytes, whatever the chunk says of itself. */
  static byte[] expand(byte[] chunk, int size) {
    String fault = "a chunk does not expand to the " + size + " bytes that are due";
    try {
      byte[] content = Zstd.decompress(chunk, size);
      if (content.length != size) {
        throw new BadInput(fault);
      }
      return content;
    } catch (ZstdException e) {
      throw new BadInput(fault, e);
    }
  }
}
