package org.vatchain.app.swingset;

import com.google.protobuf.ByteString;
import java.util.stream.Stream;
import org.vatchain.app.bridge.Bridge;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.kernel.api.Action;
import org.vatchain.modules.bank.Bank;
import org.vatchain.proto.swingset.MsgInstallBundle;
import org.vatchain.proto.swingset.MsgInstallBundleResponse;
import org.vatchain.proto.swingset.MsgSendChunk;
import org.vatchain.proto.swingset.MsgSendChunkResponse;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.worker.bundle.BundleReader;

/** Agoric's messages that install a bundle: whole, gzipped or in chunks. */
record BundleMessages(Deployers deployers, Bank bank) {
  /** For unpacking and checking a bundle, and keeping it for good. */
  static final long GAS_PER_BUNDLE_BYTE = 10;

  void addTo(Registry registry) {
    registry.message(
        MessageType.of(
                MsgInstallBundle.getDefaultInstance(),
                "swingset/InstallBundle",
                "submitter",
                this::install)
            .inCamelCase()
            .alwaysSigning("bundle", "compressed_bundle", "uncompressed_size"));
    // Agoric gives it no amino name, and its type URL then stands in.
    registry.message(
        MessageType.of(
                MsgSendChunk.getDefaultInstance(),
                "/agoric.swingset.MsgSendChunk",
                "submitter",
                this::sendChunk)
            .inCamelCase());
  }

  private MsgInstallBundleResponse install(MsgInstallBundle message, MessageContext context) {
    deployers.requireInstaller(context);
    boolean whole = !message.getBundle().isEmpty();
    boolean compressed = !message.getCompressedBundle().isEmpty();
    long size = message.getUncompressedSize();
    if (Stream.of(whole, compressed, message.hasChunkedArtifact()).filter(given -> given).count()
        != 1) {
      throw ErrorCode.INVALID_REQUEST.because(
          "give exactly one of bundle, compressed_bundle and chunked_artifact");
    } else if (size < (compressed ? 1 : 0) || size > BundleReader.BUNDLE_BYTES_MAX) {
      throw ErrorCode.INVALID_REQUEST.because(
          "uncompressed_size must be from 1 to " + BundleReader.BUNDLE_BYTES_MAX + ", not " + size);
    }
    MsgInstallBundleResponse.Builder response = MsgInstallBundleResponse.newBuilder();
    if (whole) {
      queue(message.getBundleBytes(), 0, context);
    } else if (compressed) {
      queue(message.getCompressedBundle(), size, context);
    } else {
      response.setChunkedArtifactId(Uploads.begin(message.getChunkedArtifact(), size, context));
    }
    return response.build();
  }

  private MsgSendChunkResponse sendChunk(MsgSendChunk message, MessageContext context) {
    deployers.requireInstaller(context);
    Uploads.receive(message, context)
        .ifPresent(whole -> queue(whole.bytes(), whole.uncompressedSize(), context));
    return MsgSendChunkResponse.newBuilder()
        .setChunkedArtifactId(message.getChunkedArtifactId())
        .build();
  }

  /** Checks and queues a bundle, which is gzipped unless {@code uncompressedSize} is 0. */
  private void queue(ByteString bytes, long uncompressedSize, MessageContext context) {
    long size = Math.max(bytes.size(), uncompressedSize);
    context.gas().charge(GAS_PER_BUNDLE_BYTE * size, "bundle size");
    context.blockMeter().draw(BundleClaims.QUOTA, size);
    byte[] json =
        uncompressedSize == 0 ? bytes.toByteArray() : Gzip.unpack(bytes, (int) uncompressedSize);
    Bundle bundle =
        ErrorCode.INVALID_REQUEST.unlessValid(
            "cannot install", () -> BundleReader.read(Bytes.wrap(json)));
    Outcomes.queue(
        context, "", new Action.InstallBundle(context.id(), bundle), new Outcomes.Duty.None());
    context.events().emit("install_bundle", "bundle_id", bundle.id());
    if (Bridge.isOpen(context.state())) {
      context.blockMeter().draw(BundleStream.QUOTA, 1);
      if (!deployers.authority().hasSigned(context)) {
        Coins price = Prices.of(context.state()).of(size / Prices.BUNDLE_BYTES_PER_ACTION);
        bank.move(context, context.signer(), Bank.FEE_COLLECTOR, price);
      }
      context.post(new BundleStream.Installing(bundle.id()));
    }
  }
}
