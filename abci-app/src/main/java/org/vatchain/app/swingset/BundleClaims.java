package org.vatchain.app.swingset;

import com.google.protobuf.Message;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.vatchain.cosmos.sdk.BlockMeter;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.proto.swingset.MsgInstallBundle;
import org.vatchain.proto.swingset.MsgSendChunk;
import org.vatchain.worker.bundle.BundleReader;

/** How many bytes of bundles some messages may unpack, by the sizes that they claim. */
final class BundleClaims {
  /** A bundle stays in memory until its block ends, so a block has room for one of the largest. */
  static final BlockMeter.Quota QUOTA =
      new BlockMeter.Quota("bytes of bundles", BundleReader.BUNDLE_BYTES_MAX);

  private BundleClaims() {}

  /**
   * Any chunk may be its upload's last, and so claims the whole.
   *
   * @param unknownUploadBytes what to count for an upload that the state does not have
   */
  static long of(Stream<Transaction.Signed> messages, StateView state, long unknownUploadBytes) {
    long bytes = 0;
    Set<Long> uploads = new TreeSet<>();
    for (Message message : messages.map(Transaction.Signed::message).toList()) {
      if (message instanceof MsgInstallBundle install) {
        bytes += claimedBy(install);
      } else if (message instanceof MsgSendChunk chunk
          && uploads.add(chunk.getChunkedArtifactId())) {
        bytes +=
            Uploads.bundleBytes(state, chunk.getChunkedArtifactId()).orElse(unknownUploadBytes);
      }
    }
    return bytes;
  }

  /** A size that is out of range unpacks nothing, since its message is refused. */
  private static long claimedBy(MsgInstallBundle install) {
    long size = install.getUncompressedSize();
    int compressed = install.getCompressedBundle().size();
    return compressed > 0 && size <= QUOTA.max()
        ? Math.max(compressed, size)
        : install.getBundleBytes().size();
  }
}
