package org.vatchain.client.grpc;

import com.google.common.hash.Hashing;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.proto.swingset.ChunkInfo;
import org.vatchain.proto.swingset.ChunkedArtifact;
import org.vatchain.proto.swingset.MsgInstallBundle;
import org.vatchain.proto.swingset.MsgInstallBundleResponse;
import org.vatchain.proto.swingset.MsgSendChunk;
import org.vatchain.proto.tx.TxMsgData;
import org.vatchain.proto.tx.TxResponse;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.worker.bundle.Bundle;

/**
 * Installs a bundle with Agoric's messages: gzipped, and in chunks if one transaction is too small.
 */
public final class BundleUpload {
  private static final Logger log = LoggerFactory.getLogger(BundleUpload.class);

  /** Agoric's limit, which leaves room for base64 within the 1 MB of a request to CometBFT. */
  private static final int CHUNK_BYTES_MAX = 490_000;

  private final TxSender sender;
  private final Bundle bundle;
  private final ByteString submitter;
  private final ByteString compressed;

  private BundleUpload(TxSender sender, Bundle bundle) {
    this.sender = sender;
    this.bundle = bundle;
    this.submitter = sender.address().toByteString();
    this.compressed = gzip(bundle.json());
  }

  /** Returns once the bundle is installed, which it may have been before. */
  public static void install(NodeClient node, TxSender sender, Bundle bundle) {
    if (node.vats().isInstalled(bundle.id())) {
      return;
    }
    QueryOutcomeResponse outcome = sender.outcomeOf(new BundleUpload(sender, bundle).send());
    if (outcome.getState() != QueryOutcomeResponse.State.FULFILLED) {
      throw new BadInput("the chain refused the bundle: " + outcome.getResult());
    }
  }

  /** The one message that installs a bundle, for a transaction that is not simply sent. */
  public static MsgInstallBundle whole(Address submitter, Bundle bundle) {
    ByteString compressed = gzip(bundle.json());
    if (compressed.size() > CHUNK_BYTES_MAX) {
      throw new BadInput(
          "the bundle takes several transactions; have a deployer run \"vatd tx install\" first");
    }
    return MsgInstallBundle.newBuilder()
        .setSubmitter(submitter.toByteString())
        .setUncompressedSize(bundle.json().size())
        .setCompressedBundle(compressed)
        .build();
  }

  /** Returns the transaction that completed the bundle. */
  private TxResponse send() {
    log.info("installing the bundle: {} kB compressed", Math.max(1, compressed.size() / 1000));
    MsgInstallBundle.Builder install =
        MsgInstallBundle.newBuilder()
            .setSubmitter(submitter)
            .setUncompressedSize(bundle.json().size());
    if (compressed.size() <= CHUNK_BYTES_MAX) {
      return sender.commit(install.setCompressedBundle(compressed).build());
    }

    List<ByteString> chunks = chunks();
    TxResponse last = sender.commit(install.setChunkedArtifact(manifest(chunks)).build());
    MsgSendChunk.Builder send =
        MsgSendChunk.newBuilder().setSubmitter(submitter).setChunkedArtifactId(artifactId(last));
    for (int index = 0; index < chunks.size(); index++) {
      log.info("sending chunk {} of {}", index + 1, chunks.size());
      last = sender.commit(send.setChunkIndex(index).setChunkData(chunks.get(index)).build());
    }
    return last;
  }

  private List<ByteString> chunks() {
    List<ByteString> chunks = new ArrayList<>();
    for (int start = 0; start < compressed.size(); start += CHUNK_BYTES_MAX) {
      chunks.add(compressed.substring(start, Math.min(start + CHUNK_BYTES_MAX, compressed.size())));
    }
    return chunks;
  }

  private ChunkedArtifact manifest(List<ByteString> chunks) {
    ChunkedArtifact.Builder manifest =
        ChunkedArtifact.newBuilder().setSha512(sha512(compressed)).setSizeBytes(compressed.size());
    for (ByteString chunk : chunks) {
      manifest.addChunks(
          ChunkInfo.newBuilder().setSha512(sha512(chunk)).setSizeBytes(chunk.size()));
    }
    return manifest.build();
  }

  private static long artifactId(TxResponse opened) {
    try {
      Any response =
          TxMsgData.parseFrom(HexFormat.of().parseHex(opened.getData())).getMsgResponses(0);
      return response.unpack(MsgInstallBundleResponse.class).getChunkedArtifactId();
    } catch (InvalidProtocolBufferException e) {
      throw new LocalFault("cannot read the node's answer to the bundle's manifest", e);
    }
  }

  private static String sha512(ByteString bytes) {
    return Hashing.sha512().hashBytes(bytes.asReadOnlyByteBuffer()).toString();
  }

  private static ByteString gzip(Bytes bytes) {
    ByteString.Output compressed = ByteString.newOutput();
    try (GZIPOutputStream gzip = new GZIPOutputStream(compressed)) {
      gzip.write(bytes.array());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return compressed.toByteString();
  }
}
