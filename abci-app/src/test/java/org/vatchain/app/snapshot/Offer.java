package org.vatchain.app.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.light.CometBytes;
import org.vatchain.proto.abci.RequestApplySnapshotChunk;
import org.vatchain.proto.abci.RequestListSnapshots;
import org.vatchain.proto.abci.RequestLoadSnapshotChunk;
import org.vatchain.proto.abci.RequestOfferSnapshot;
import org.vatchain.proto.abci.ResponseApplySnapshotChunk;
import org.vatchain.proto.abci.ResponseListSnapshots;
import org.vatchain.proto.abci.ResponseLoadSnapshotChunk;
import org.vatchain.proto.abci.ResponseOfferSnapshot;
import org.vatchain.proto.abci.Snapshot;
import org.vatchain.sync.Manifest;
import org.vatchain.sync.Restore;
import org.vatchain.sync.SnapshotFile;
import org.vatchain.sync.SnapshotStore;

/** A peer's snapshot, honest or not, with the app hash that CometBFT would trust for it. */
record Offer(Snapshot snapshot, List<ByteString> chunks, ByteString appHash) {
  static final String SENDER = "peer";

  private static final Duration PATIENCE = Duration.ofMinutes(2);

  record Artifact(String name, Bytes content) {}

  /** Waits for a node to finish the snapshot of a height, and fetches it over ABCI. */
  static Offer fetch(TestChain source, long height) {
    await(source, height);
    Snapshot snapshot =
        list(source).stream().filter(one -> one.getHeight() == height).findFirst().orElseThrow();
    List<ByteString> chunks =
        IntStream.range(0, snapshot.getChunks()).mapToObj(i -> load(source, height, i)).toList();
    Offer offer = new Offer(snapshot, chunks, ByteString.EMPTY);
    return offer.trusting(CometBytes.bytesOf(offer.manifest().appHash()));
  }

  /** This does not ask the node, which would then keep the snapshot for whoever asked. */
  static void await(TestChain source, long height) {
    SnapshotStore store = new Snapshots(source.home()).store();
    Stopwatch waited = Stopwatch.createStarted();
    while (!store.heights().contains(height) || isExporting()) {
      assertThat(waited.elapsed()).as("the wait for snapshot %s", height).isLessThan(PATIENCE);
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
    }
  }

  static List<Snapshot> list(TestChain source) {
    return ((ResponseListSnapshots) source.abci().call(RequestListSnapshots.getDefaultInstance()))
        .getSnapshotsList();
  }

  static ByteString load(TestChain source, long height, int index) {
    var request =
        RequestLoadSnapshotChunk.newBuilder()
            .setHeight(height)
            .setFormat(TestChain.FORMAT)
            .setChunk(index);
    return ((ResponseLoadSnapshotChunk) source.abci().call(request.build())).getChunk();
  }

  Manifest manifest() {
    return Manifest.decode(TestChain.FORMAT, Bytes.wrap(snapshot.getMetadata().toByteArray()));
  }

  List<Artifact> artifacts() {
    List<Artifact> found = new ArrayList<>();
    try (Restore restore =
        new Restore(
            manifest(),
            reader -> {
              for (Manifest.Artifact listed : manifest().artifacts()) {
                byte[] content = reader.read(listed.name(), InputStream::readAllBytes);
                found.add(new Artifact(listed.name(), Bytes.wrap(content)));
              }
            })) {
      chunks.forEach(chunk -> restore.apply(chunk.toByteArray()));
    }
    return found;
  }

  Offer trusting(ByteString otherAppHash) {
    return new Offer(snapshot, chunks, otherAppHash);
  }

  Offer with(Snapshot.Builder changed) {
    return new Offer(changed.build(), chunks, appHash);
  }

  Offer with(Manifest manifest, List<ByteString> otherChunks) {
    return new Offer(Provider.describe(manifest), otherChunks, appHash);
  }

  /** Other artifacts, in chunks and under a manifest that match them. */
  Offer with(List<Artifact> artifacts, Path scratch) {
    SnapshotFile file =
        new SnapshotStore(scratch, TestChain.FORMAT)
            .create(
                TestChain.FORMAT,
                snapshot.getHeight(),
                manifest().appHash(),
                writer -> {
                  for (Artifact artifact : artifacts) {
                    writer.add(artifact.name, out -> out.write(artifact.content.array()));
                  }
                });
    return with(
        file.manifest(),
        IntStream.range(0, file.manifest().chunks().size())
            .mapToObj(index -> ByteString.copyFrom(file.chunk(index)))
            .toList());
  }

  ResponseOfferSnapshot.Result offerTo(TestChain joiner) {
    var request = RequestOfferSnapshot.newBuilder().setSnapshot(snapshot).setAppHash(appHash);
    return ((ResponseOfferSnapshot) joiner.abci().call(request.build())).getResult();
  }

  @CanIgnoreReturnValue
  static ResponseApplySnapshotChunk apply(TestChain joiner, int index, ByteString chunk) {
    var request =
        RequestApplySnapshotChunk.newBuilder().setIndex(index).setChunk(chunk).setSender(SENDER);
    return (ResponseApplySnapshotChunk) joiner.abci().call(request.build());
  }

  /** Applies chunks for as long as they are accepted, and gives the last answer. */
  ResponseApplySnapshotChunk applyTo(TestChain joiner) {
    for (int index = 0; ; index++) {
      ResponseApplySnapshotChunk answer = apply(joiner, index, chunks.get(index));
      if (answer.getResult() != ResponseApplySnapshotChunk.Result.ACCEPT
          || index == chunks.size() - 1) {
        return answer;
      }
    }
  }

  /** Restores an honest snapshot, and checks what CometBFT then checks. */
  void restoreOn(TestChain joiner) {
    assertThat(offerTo(joiner)).isEqualTo(ResponseOfferSnapshot.Result.ACCEPT);
    assertThat(applyTo(joiner).getResult()).isEqualTo(ResponseApplySnapshotChunk.Result.ACCEPT);
    assertThat(joiner.height()).isEqualTo(snapshot.getHeight());
    assertThat(joiner.abci().info().getLastBlockAppHash()).isEqualTo(appHash);
  }

  private static boolean isExporting() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().equals("snapshot-export"));
  }
}
