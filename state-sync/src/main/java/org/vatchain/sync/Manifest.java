package org.vatchain.sync;

import java.util.List;
import java.util.regex.Pattern;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.codec.Codec;

/**
 * What a snapshot claims to hold. The artifacts lie end to end, and that stream is cut into chunks
 * at fixed offsets, so equal state gives equal chunks and many small artifacts share one.
 *
 * @param format the version of the manifest, the chunks and every artifact's encoding. It travels
 *     beside the encoded manifest, so that a reader knows it first
 */
public record Manifest(
    int format, long height, Hash appHash, List<Artifact> artifacts, List<Chunk> chunks) {
  /** CometBFT's message of 4,000,000 bytes must hold this, and a few short fields. */
  public static final int BYTES_MAX = 3_999_000;

  /** CometBFT's own limit. */
  private static final int CHUNKS_MAX = 100_000;

  private record Encoded(long height, Hash appHash, List<Artifact> artifacts, List<Chunk> chunks) {
    static final Codec<Encoded> CODEC = Codec.of(Encoded.class);
  }

  /** A part of the state. Its name is only ever compared, and never names a file. */
  public record Artifact(String name, long size) {
    private static final Pattern NAME = Pattern.compile("[a-z0-9-]{1,32}");

    public Artifact {
      require(NAME.matcher(name).matches(), "has an artifact whose name is not a short word");
      require(
          size > 0 && size <= (long) CHUNKS_MAX * Compression.CONTENT_BYTES,
          "gives " + name + " " + size + " bytes");
    }
  }

  /** The hash and size of a chunk as it is sent, compressed. */
  public record Chunk(Hash hash, int size) {
    public Chunk {
      require(size > 0 && size <= Compression.CHUNK_BYTES_MAX, "has a chunk of " + size + " bytes");
    }

    public static Chunk of(byte[] chunk) {
      return new Chunk(Hash.of(chunk), chunk.length);
    }

    public boolean matches(byte[] chunk) {
      return chunk.length == size && Hash.of(chunk).equals(hash);
    }
  }

  public Manifest {
    require(height > 0, "has the height " + height);
    require(!artifacts.isEmpty(), "has no artifact");
    require(chunks.size() <= CHUNKS_MAX, "has over " + CHUNKS_MAX + " chunks");
    long bytes = sizeOf(artifacts);
    require(
        chunks.size() == (bytes - 1) / Compression.CONTENT_BYTES + 1,
        "has " + chunks.size() + " chunks for " + bytes + " bytes");
  }

  /** Reads an untrusted manifest. */
  public static Manifest decode(int format, Bytes encoded) {
    requireFits(encoded);
    Encoded read = Encoded.CODEC.decodeUntrusted(encoded);
    return new Manifest(format, read.height, read.appHash, read.artifacts, read.chunks);
  }

  public Bytes encode() {
    Bytes encoded = Encoded.CODEC.encode(new Encoded(height, appHash, artifacts, chunks));
    requireFits(encoded);
    return encoded;
  }

  /** Names the snapshot, and covers every byte of it. */
  public Hash hash() {
    return Hash.tagged("vatchain/snapshot/" + format, encode().array());
  }

  /** The size of all the artifacts. */
  public long stateBytes() {
    return sizeOf(artifacts);
  }

  /** The size of all the chunks. */
  public long compressedBytes() {
    return chunks.stream().mapToLong(Chunk::size).sum();
  }

  private static long sizeOf(List<Artifact> artifacts) {
    return artifacts.stream().mapToLong(Artifact::size).sum();
  }

  private static void requireFits(Bytes encoded) {
    require(encoded.size() <= BYTES_MAX, "has over " + BYTES_MAX + " bytes");
  }

  private static void require(boolean holds, String fault) {
    if (!holds) {
      throw new BadInput("the manifest " + fault);
    }
  }
}
