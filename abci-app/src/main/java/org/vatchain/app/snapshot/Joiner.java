package org.vatchain.app.snapshot;

import com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.config.Home;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Text;
import org.vatchain.proto.abci.RequestApplySnapshotChunk;
import org.vatchain.proto.abci.RequestOfferSnapshot;
import org.vatchain.proto.abci.ResponseApplySnapshotChunk;
import org.vatchain.proto.abci.ResponseApplySnapshotChunk.Result;
import org.vatchain.proto.abci.ResponseOfferSnapshot;
import org.vatchain.sync.Manifest;
import org.vatchain.sync.Restore;
import org.vatchain.sync.Staging;

/**
 * Restores the snapshot that CometBFT offers. Only the offer's app hash comes from its light
 * client; all the rest is a peer's claim.
 */
public final class Joiner implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Joiner.class);

  private final Home home;
  private final Chain chain;
  private @Nullable Import current;

  public Joiner(Home home, Chain chain) {
    this.home = home;
    this.chain = chain;
  }

  /** An offer ends any restore before it: CometBFT gives one up without saying so. */
  public synchronized ResponseOfferSnapshot offer(RequestOfferSnapshot request) {
    abandon();
    return ResponseOfferSnapshot.newBuilder().setResult(consider(request)).build();
  }

  public synchronized ResponseApplySnapshotChunk apply(RequestApplySnapshotChunk request) {
    ResponseApplySnapshotChunk.Builder response = ResponseApplySnapshotChunk.newBuilder();
    // Over gRPC, CometBFT carries on when the application restarts, and must offer again.
    if (current == null || request.getIndex() != current.restore().nextChunk()) {
      abandon();
      return response.setResult(Result.RETRY_SNAPSHOT).build();
    }
    Restore restore = current.restore();
    byte[] chunk = request.getChunk().toByteArray();
    String sender = Text.quote(request.getSender());
    if (!restore.manifest().chunks().get(request.getIndex()).matches(chunk)) {
      LOG.warn("chunk {} from {} does not match the manifest", request.getIndex(), sender);
      return response
          .setResult(Result.RETRY)
          .addRefetchChunks(request.getIndex())
          .addRejectSenders(request.getSender())
          .build();
    }
    try {
      restore.apply(chunk);
    } catch (BadInput e) {
      // The chunk is what the manifest lists, so its sender stands behind a false snapshot.
      LOG.warn("refused the snapshot from {}: {}", sender, e.getMessage());
      abandon();
      return response
          .setResult(Result.REJECT_SNAPSHOT)
          .addRejectSenders(request.getSender())
          .build();
    }
    if (restore.isComplete()) {
      Joined.mark(current.staged(home.host()));
      current.seal();
      abandon();
      chain.replaceState(new Staging(home.data())::recover);
    }
    return response.setResult(Result.ACCEPT).build();
  }

  /** Runs inside Commit, before the chain's own. */
  public void committing() {
    Joined.unmark(home);
  }

  @Override
  public synchronized void close() {
    abandon();
  }

  private ResponseOfferSnapshot.Result consider(RequestOfferSnapshot request) {
    if (chain.tip().height() != 0 && !Joined.awaitsFirstBlock(home)) {
      throw new BadInput(
          "CometBFT wants to state-sync, but %s holds height %s, which that would destroy"
              .formatted(home.data(), chain.tip().height()));
    }
    int format = request.getSnapshot().getFormat();
    if (!chain.canGoOnFrom(request.getSnapshot().getHeight(), format)) {
      LOG.warn(
          "refused a snapshot of app version {}: this vatd runs app version {}",
          format,
          chain.release().appVersion());
      return ResponseOfferSnapshot.Result.REJECT_FORMAT;
    }
    try {
      current = new Import(home, trustedManifest(request), chain.modules().stores());
      return ResponseOfferSnapshot.Result.ACCEPT;
    } catch (BadInput e) {
      LOG.warn(
          "refused a snapshot of height {}: {}", request.getSnapshot().getHeight(), e.getMessage());
      return ResponseOfferSnapshot.Result.REJECT;
    }
  }

  private static Manifest trustedManifest(RequestOfferSnapshot request) {
    Manifest manifest =
        Manifest.decode(
            request.getSnapshot().getFormat(), bytes(request.getSnapshot().getMetadata()));
    if (!Provider.describe(manifest).equals(request.getSnapshot())) {
      throw new BadInput("its height, hash or number of chunks is not its manifest's");
    } else if (!manifest.appHash().bytes().equals(bytes(request.getAppHash()))) {
      throw new BadInput("its app hash is not the one that the validators signed");
    }
    return manifest;
  }

  private void abandon() {
    if (current != null) {
      current.close();
      current = null;
    }
  }

  private static Bytes bytes(ByteString bytes) {
    return Bytes.wrap(bytes.toByteArray());
  }
}
