package org.vatchain.app.testing;

import static org.vatchain.app.testing.TestChain.AUTHORITY;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.vatchain.cdp.text.Json;
import org.vatchain.proto.swingset.ChunkedArtifact;
import org.vatchain.proto.swingset.MsgInstallBundle;
import org.vatchain.proto.swingset.MsgSendChunk;

/** Valid bundles of any size, and the messages in which the authority installs them. */
public final class Ballast {
  public static final int LARGEST_BYTES = 16 << 20;
  private static final int CHUNK_BYTES = 490_000;
  private static final int OVERHEAD_BYTES = 2000;

  private Ballast() {}

  /** The JSON of a bundle with one module, of which only the start is random. */
  public static ByteString json(int bytes, int randomBytes) {
    byte[] module = new byte[(bytes - OVERHEAD_BYTES) / 4 * 3];
    byte[] noise = new byte[Math.min(randomBytes, module.length)];
    new Random(1).nextBytes(noise);
    System.arraycopy(noise, 0, module, 0, noise.length);
    ObjectNode map = Json.object();
    map.putObject("entry").put("compartment", "c");
    map.putObject("compartments")
        .putObject("c")
        .putObject("modules")
        .putObject("m")
        .put("location", "m.js")
        .put("sha512", sha512(ByteString.copyFrom(module)));
    ByteString mapBytes = ByteString.copyFromUtf8(map.toString());
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(archive)) {
      addStored(zip, "compartment-map.json", mapBytes.toByteArray());
      addStored(zip, "c/m.js", module);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String json =
        Json.object()
            .put("moduleFormat", "endoZipBase64")
            .put("endoZipBase64", archive.toByteArray())
            .put("endoZipBase64Sha512", sha512(mapBytes))
            .toString();
    return ByteString.copyFromUtf8(Strings.padEnd(json, bytes, ' '));
  }

  public static MsgInstallBundle gzipped(ByteString json) {
    return install().setCompressedBundle(gzip(json)).setUncompressedSize(json.size()).build();
  }

  /** Announces {@link #chunks} of a bundle, which is gzipped unless its other size is 0. */
  public static MsgInstallBundle manifest(ByteString packed, long uncompressedSize) {
    ChunkedArtifact.Builder artifact =
        ChunkedArtifact.newBuilder().setSha512(sha512(packed)).setSizeBytes(packed.size());
    for (MsgSendChunk chunk : chunks(0, packed)) {
      artifact
          .addChunksBuilder()
          .setSha512(sha512(chunk.getChunkData()))
          .setSizeBytes(chunk.getChunkData().size());
    }
    return install().setChunkedArtifact(artifact).setUncompressedSize(uncompressedSize).build();
  }

  public static List<MsgSendChunk> chunks(long upload, ByteString packed) {
    List<MsgSendChunk> chunks = new ArrayList<>();
    for (int start = 0; start < packed.size(); start += CHUNK_BYTES) {
      chunks.add(
          MsgSendChunk.newBuilder()
              .setSubmitter(install().getSubmitter())
              .setChunkedArtifactId(upload)
              .setChunkIndex(chunks.size())
              .setChunkData(packed.substring(start, Math.min(start + CHUNK_BYTES, packed.size())))
              .build());
    }
    return chunks;
  }

  public static ByteString gzip(ByteString plain) {
    ByteString.Output gzipped = ByteString.newOutput();
    try (OutputStream out = new GZIPOutputStream(gzipped)) {
      plain.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return gzipped.toByteString();
  }

  private static MsgInstallBundle.Builder install() {
    return MsgInstallBundle.newBuilder().setSubmitter(AUTHORITY.address().toByteString());
  }

  private static String sha512(ByteString bytes) {
    return Hashing.sha512().hashBytes(bytes.asReadOnlyByteBuffer()).toString();
  }

  /** Adds an uncompressed entry with a fixed date, as a bundle has them. */
  public static void addStored(ZipOutputStream zip, String name, byte[] content)
      throws IOException {
    ZipEntry entry = new ZipEntry(name);
    entry.setMethod(ZipEntry.STORED);
    entry.setSize(content.length);
    entry.setCrc(Hashing.crc32().hashBytes(content).padToLong());
    entry.setTimeLocal(LocalDateTime.of(2020, 1, 1, 0, 0));
    zip.putNextEntry(entry);
    zip.write(content);
  }
}
