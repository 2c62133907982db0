package org.vatchain.app.abci;

import org.vatchain.app.chain.Chain;
import org.vatchain.app.proto.abci.RequestApplySnapshotChunk;
import org.vatchain.app.proto.abci.RequestLoadSnapshotChunk;
import org.vatchain.app.proto.abci.RequestOfferSnapshot;
import org.vatchain.app.proto.abci.ResponseApplySnapshotChunk;
import org.vatchain.app.proto.abci.ResponseListSnapshots;
import org.vatchain.app.proto.abci.ResponseLoadSnapshotChunk;
import org.vatchain.app.proto.abci.ResponseOfferSnapshot;

/** ABCI's snapshot calls. This node takes no snapshots, and so offers and accepts none. */
final class StateSync {
  /** Runs inside Commit, where {@link Chain#view} and {@link Chain#pin} can hold the new height. */
  void committed(Chain chain) {}

  /** The lowest block that CometBFT must keep for the sake of a listed snapshot. */
  long oldestBlockNeeded() {
    return Long.MAX_VALUE;
  }

  ResponseListSnapshots list() {
    return ResponseListSnapshots.getDefaultInstance();
  }

  ResponseLoadSnapshotChunk load(RequestLoadSnapshotChunk request) {
    return ResponseLoadSnapshotChunk.getDefaultInstance();
  }

  ResponseOfferSnapshot offer(RequestOfferSnapshot request) {
    return ResponseOfferSnapshot.newBuilder()
        .setResult(ResponseOfferSnapshot.Result.REJECT_FORMAT)
        .build();
  }

  ResponseApplySnapshotChunk apply(RequestApplySnapshotChunk request) {
    return ResponseApplySnapshotChunk.newBuilder()
        .setResult(ResponseApplySnapshotChunk.Result.ABORT)
        .build();
  }
}
