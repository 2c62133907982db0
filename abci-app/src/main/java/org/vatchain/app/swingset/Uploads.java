package org.vatchain.app.swingset;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.proto.swingset.ChunkInfo;
import org.vatchain.proto.swingset.ChunkedArtifact;
import org.vatchain.proto.swingset.MsgSendChunk;
import org.vatchain.proto.swingset.QueryChunkedArtifactStatusResponse;
import org.vatchain.worker.bundle.BundleReader;

/** Bundles that are arriving in chunks. One that is not whole within a day is dropped. */
public final class Uploads {
  /** All the chunks of an upload, joined. */
  record Whole(ByteString bytes, long uncompressedSize) {}

  /** A SHA-512, and the size of what it is the hash of. */
  record Digest(Bytes sha512, long size) {
    static Digest of(ByteString bytes) {
      return new Digest(
          Bytes.wrap(Hashing.sha512().hashBytes(bytes.toByteArray()).asBytes()), bytes.size());
    }

    String hex() {
      return HexFormat.of().formatHex(sha512.array());
    }

    static Digest parse(String hex, long size, long sizeMax) {
      require(
          hex.length() == 128 && hex.chars().allMatch(HexFormat::isHexDigit),
          "a sha512 is 128 hex digits");
      require(size >= 1 && size <= sizeMax, "size_bytes must be from 1 to " + sizeMax);
      return new Digest(Bytes.wrap(HexFormat.of().parseHex(hex)), size);
    }
  }

  record Upload(
      Address submitter,
      Digest whole,
      List<Digest> chunks,
      long uncompressedSize,
      long deadlineMillis) {}

  private static final int CHUNK_BYTES_MAX = 490_000;
  private static final int CHUNKS_MAX = 256;
  private static final int EXPIRED_PER_BLOCK_MAX = 16;
  private static final long LIFETIME_MILLIS = Duration.ofDays(1).toMillis();

  private static final Item<Long> LAST_ID = Item.of(Mirror.STORE, "uploads", Long.class);
  private static final StoreMap<Upload> BY_ID = StoreMap.of(Mirror.STORE, "upload/", Upload.class);

  /** By the upload's id, and then the chunk's index. */
  private static final StoreMap<Bytes> CHUNKS = StoreMap.of(Mirror.STORE, "chunk/", Bytes.class);

  private Uploads() {}

  static long begin(ChunkedArtifact artifact, long uncompressedSize, MessageContext context) {
    Digest whole =
        Digest.parse(artifact.getSha512(), artifact.getSizeBytes(), BundleReader.BUNDLE_BYTES_MAX);
    require(
        artifact.getChunksCount() <= CHUNKS_MAX,
        "an artifact has at most " + CHUNKS_MAX + " chunks");
    List<Digest> chunks =
        artifact.getChunksList().stream()
            .map(chunk -> Digest.parse(chunk.getSha512(), chunk.getSizeBytes(), CHUNK_BYTES_MAX))
            .toList();
    require(
        chunks.stream().mapToLong(Digest::size).sum() == whole.size(),
        "the chunks' sizes do not add up to size_bytes");
    long id = LAST_ID.find(context.state()).orElse(0L) + 1;
    LAST_ID.set(context.state(), id);
    long deadline = context.block().timeMillis() + LIFETIME_MILLIS;
    BY_ID.put(
        context.state(),
        StoreMap.id(id),
        new Upload(context.signer(), whole, chunks, uncompressedSize, deadline));
    return id;
  }

  public static Optional<QueryChunkedArtifactStatusResponse> status(StateView state, long id) {
    return BY_ID.find(state, StoreMap.id(id)).map(upload -> describe(upload, id, state));
  }

  private static QueryChunkedArtifactStatusResponse describe(
      Upload upload, long id, StateView state) {
    List<Bytes> received = CHUNKS.under(StoreMap.id(id)).ids(state, CHUNKS_MAX);
    ChunkedArtifact.Builder artifact =
        ChunkedArtifact.newBuilder().setSha512(upload.whole.hex()).setSizeBytes(upload.whole.size);
    for (Digest chunk : upload.chunks) {
      boolean arrived = received.contains(StoreMap.id(artifact.getChunksCount()));
      artifact
          .addChunksBuilder()
          .setSha512(chunk.hex())
          .setSizeBytes(chunk.size)
          .setState(
              arrived
                  ? ChunkInfo.State.CHUNK_STATE_RECEIVED
                  : ChunkInfo.State.CHUNK_STATE_IN_FLIGHT);
    }
    return QueryChunkedArtifactStatusResponse.newBuilder()
        .setChunkedArtifactId(id)
        .setChunkedArtifact(artifact)
        .setStartTimeUnix((upload.deadlineMillis - LIFETIME_MILLIS) / 1000)
        .build();
  }

  /** The size of an upload's bundle: packed or unpacked, whichever is greater. */
  static Optional<Long> bundleBytes(StateView state, long id) {
    return BY_ID
        .find(state, StoreMap.id(id))
        .map(upload -> Math.max(upload.whole().size(), upload.uncompressedSize()));
  }

  /** Stores a chunk. If it was the last one missing, ends the upload and gives its bytes. */
  static Optional<Whole> receive(MsgSendChunk message, MessageContext context) {
    State state = context.state();
    Bytes id = StoreMap.id(message.getChunkedArtifactId());
    Upload upload =
        BY_ID
            .find(state, id)
            .filter(found -> found.submitter().equals(context.signer()))
            .orElseThrow(
                () ->
                    ErrorCode.NOT_FOUND.because(
                        "the submitter has no upload " + message.getChunkedArtifactId()));
    long index = message.getChunkIndex();
    require(index >= 0 && index < upload.chunks().size(), "the artifact has no chunk " + index);
    require(
        Digest.of(message.getChunkData()).equals(upload.chunks().get((int) index)),
        "chunk " + index + " does not have the size and sha512 that were announced");
    StoreMap<Bytes> chunks = CHUNKS.under(id);
    chunks.put(state, StoreMap.id(index), Bytes.wrap(message.getChunkData().toByteArray()));
    List<Bytes> received = chunks.ids(state, CHUNKS_MAX);
    if (received.size() < upload.chunks().size()) {
      return Optional.empty();
    }
    ByteString joined =
        ByteString.copyFrom(
            received.stream()
                .map(each -> ByteString.copyFrom(chunks.get(state, each).array()))
                .toList());
    require(
        Digest.of(joined).equals(upload.whole()),
        "the joined chunks do not have the sha512 that was announced");
    remove(state, id);
    return Optional.of(new Whole(joined, upload.uncompressedSize()));
  }

  /** Ids and deadlines rise together, so only the first uploads can have expired. */
  static void expire(State state, long timeMillis) {
    BY_ID.ids(state, EXPIRED_PER_BLOCK_MAX).stream()
        .takeWhile(id -> BY_ID.get(state, id).deadlineMillis() < timeMillis)
        .forEach(id -> remove(state, id));
  }

  private static void remove(State state, Bytes id) {
    StoreMap<Bytes> chunks = CHUNKS.under(id);
    chunks.ids(state, CHUNKS_MAX).forEach(index -> chunks.remove(state, index));
    BY_ID.remove(state, id);
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw ErrorCode.INVALID_REQUEST.because(otherwise);
    }
  }
}
