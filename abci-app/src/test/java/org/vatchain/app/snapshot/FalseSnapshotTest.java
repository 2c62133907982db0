package org.vatchain.app.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.snapshot.BusyChain.CONFIG;
import static org.vatchain.app.snapshot.BusyChain.INTERVAL;

import com.github.luben.zstd.Zstd;
import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.snapshot.Offer.Artifact;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cosmos.light.CometBytes;
import org.vatchain.proto.abci.ResponseApplySnapshotChunk;
import org.vatchain.proto.abci.ResponseApplySnapshotChunk.Result;
import org.vatchain.proto.abci.ResponseOfferSnapshot;
import org.vatchain.proto.abci.Snapshot;
import org.vatchain.sync.Manifest;
import org.vatchain.sync.Staging;

/** Each test misleads or interrupts a joiner, which must then sync from an honest peer. */
class FalseSnapshotTest {
  /** Nine forge the first, last and largest records, and the rest forge any. */
  private static final int FORGERIES_PER_ARTIFACT = Boolean.getBoolean("vatchain.full") ? 15 : 9;

  private static Offer honest;
  private static Offer later;
  private static List<Artifact> artifacts;

  @TempDir Path directory;
  private TestChain joiner;

  @BeforeAll
  static void takeSnapshots(@TempDir Path source) {
    try (BusyChain busy = BusyChain.start(source, CONFIG)) {
      honest = Offer.fetch(busy.chain(), INTERVAL);
      while (busy.chain().height() < 2 * INTERVAL) {
        busy.chain().block();
      }
      later = Offer.fetch(busy.chain(), 2 * INTERVAL);
    }
    artifacts = honest.artifacts();
    assertThat(honest.chunks()).hasSizeGreaterThan(1);
  }

  @BeforeEach
  void startJoiner() {
    joiner = new TestChain(directory.resolve("joiner"), CONFIG, Disk.DURABLE);
  }

  @AfterEach
  void thenAnHonestPeerServes() {
    try (TestChain node = joiner) {
      honest.restoreOn(node);
      assertNothingStaged();
    }
  }

  @Test
  void aChunkThatIsNotTheManifestsIsFetchedAgainFromAnother() {
    ByteString first = honest.chunks().get(0);
    assertThat(honest.offerTo(joiner)).isEqualTo(ResponseOfferSnapshot.Result.ACCEPT);

    for (ByteString bad :
        List.of(
            ByteString.copyFrom(flip(Bytes.wrap(first.toByteArray()), 999).array()),
            first.substring(1),
            ByteString.EMPTY,
            honest.chunks().get(1),
            first.concat(ByteString.copyFrom(new byte[15_000_000 - first.size()])))) {
      assertThat(Offer.apply(joiner, 0, bad))
          .isEqualTo(
              ResponseApplySnapshotChunk.newBuilder()
                  .setResult(Result.RETRY)
                  .addRefetchChunks(0)
                  .addRejectSenders(Offer.SENDER)
                  .build());
    }

    assertThat(honest.applyTo(joiner).getResult()).isEqualTo(Result.ACCEPT);
    assertThat(joiner.height()).isEqualTo(INTERVAL);
  }

  @Test
  void aChunkOutOfTurnStartsTheSnapshotAgain() {
    for (int index : new int[] {1, honest.chunks().size(), -1}) {
      assertThat(honest.offerTo(joiner)).isEqualTo(ResponseOfferSnapshot.Result.ACCEPT);
      assertThat(Offer.apply(joiner, index, honest.chunks().get(1)).getResult())
          .isEqualTo(Result.RETRY_SNAPSHOT);
    }
  }

  @Test
  void aListedChunkMustExpandToItsShare() {
    byte[] tenMegabytes = Zstd.compress(new byte[10_000_000]);
    ByteString tenGigabytes =
        ByteString.copyFrom(Collections.nCopies(1000, ByteString.copyFrom(tenMegabytes)));

    for (ByteString chunk :
        List.of(
            tenGigabytes,
            ByteString.copyFrom(Zstd.compress(new byte[100])),
            honest.chunks().get(0).substring(0, 1000),
            ByteString.copyFromUtf8("not compressed"))) {
      List<ByteString> chunks = new ArrayList<>(honest.chunks());
      chunks.set(0, chunk);
      assertRefused("a chunk of " + chunk.size() + " bytes", relisted(chunks));
    }
  }

  @Test
  void chunksListedInAnotherOrderAreRefused() {
    List<ByteString> chunks = new ArrayList<>(honest.chunks());
    Collections.swap(chunks, 0, 1);

    assertRefused("swapped chunks", relisted(chunks));
  }

  @Test
  void anUnknownFormatIsRefusedAsSuch() {
    assertThat(
            honest
                .with(honest.snapshot().toBuilder().setFormat(TestChain.FORMAT + 1))
                .offerTo(joiner))
        .isEqualTo(ResponseOfferSnapshot.Result.REJECT_FORMAT);
  }

  @Test
  void anOfferThatContradictsItselfIsRefused() {
    Snapshot snapshot = honest.snapshot();
    String metadata = snapshot.getMetadata().toString(ISO_8859_1);
    for (Snapshot.Builder bad :
        List.of(
            snapshot.toBuilder().setHeight(INTERVAL + 1),
            snapshot.toBuilder().setChunks(snapshot.getChunks() + 1),
            snapshot.toBuilder().setHash(later.snapshot().getHash()),
            snapshot.toBuilder().clearMetadata(),
            snapshot.toBuilder().setMetadata(snapshot.getMetadata().substring(0, 50)),
            snapshot.toBuilder().setMetadata(ByteString.copyFrom(new byte[4_000_000])),
            snapshot.toBuilder()
                .setMetadata(
                    ByteString.copyFrom(metadata.replace("kernel", "../k/x"), ISO_8859_1)))) {
      if (!bad.getMetadata().equals(snapshot.getMetadata())) {
        Hash matching = Hash.tagged("vatchain/snapshot/1", bad.getMetadata().toByteArray());
        bad.setHash(CometBytes.bytesOf(matching));
      }
      assertThat(honest.with(bad).offerTo(joiner)).isEqualTo(ResponseOfferSnapshot.Result.REJECT);
    }
    assertNothingStaged();
  }

  @Test
  void aTrueSnapshotOfAnotherHeightIsRefused() {
    Manifest other = later.manifest();
    assertThat(later.trusting(honest.appHash()).offerTo(joiner))
        .isEqualTo(ResponseOfferSnapshot.Result.REJECT);

    Manifest relabelled =
        new Manifest(
            TestChain.FORMAT,
            INTERVAL,
            honest.manifest().appHash(),
            other.artifacts(),
            other.chunks());
    assertRefused("another height's chunks", honest.with(relabelled, later.chunks()));

    Manifest misdated =
        new Manifest(
            TestChain.FORMAT, INTERVAL, other.appHash(), other.artifacts(), other.chunks());
    assertRefused("the wrong height", later.with(misdated, later.chunks()));
  }

  @Test
  void anyArtifactDroppedAddedOrStaleIsRefused() {
    List<Artifact> stale = later.artifacts();
    assertThat(artifacts).map(Artifact::name).startsWith("host", "kernel", "v1").hasSize(7);
    for (int i = 0; i < artifacts.size(); i++) {
      int index = i;
      Artifact artifact = artifacts.get(index);
      assertRefused(artifact.name() + " dropped", forged(all -> all.remove(index)));
      assertRefused(artifact.name() + " twice", forged(all -> all.add(index, artifact)));
      if (!stale.get(index).equals(artifact)) {
        assertRefused(artifact.name() + " stale", forged(all -> all.set(index, stale.get(index))));
      }
    }
    Artifact last = Iterables.getLast(artifacts);
    assertRefused("a new vat", forged(all -> all.add(new Artifact("v99", last.content()))));
    assertRefused("vats swapped", forged(all -> Collections.swap(all, 3, 4)));
  }

  @Test
  void anyRecordChangedDroppedOrAddedIsRefused() {
    long seed = Long.getLong("seed", 1);
    Random random = new Random(seed);
    for (int i = 0; i < artifacts.size(); i++) {
      int index = i;
      String name = artifacts.get(index).name();
      List<Bytes> records = Records.of(artifacts.get(index));
      assertThat(Records.join(records)).isEqualTo(artifacts.get(index).content());
      Bytes largest = Collections.max(records, Comparator.comparingInt(Bytes::size));
      List<Integer> always = List.of(0, records.size() - 1, records.indexOf(largest));

      for (int round = 0; round < FORGERIES_PER_ARTIFACT; round++) {
        int at = round / 3 < always.size() ? always.get(round / 3) : random.nextInt(records.size());
        List<Bytes> changed = new ArrayList<>(records);
        switch (round % 3) {
          case 0 -> changed.set(at, flip(records.get(at), random.nextInt(Integer.MAX_VALUE)));
          case 1 -> changed.remove(at);
          default -> changed.add(at + 1, records.get(random.nextInt(records.size())));
        }
        assertRefused(
            "seed %s, round %s: record %s of %s".formatted(seed, round, at, name),
            forged(all -> all.set(index, new Artifact(name, Records.join(changed)))));
      }
    }
  }

  @Test
  void aFloodIsRefusedAtItsFirstChunk() {
    Bytes roots = Records.of(artifacts.get(0)).get(0);
    Bytes record = Bytes.wrap(new byte[] {0, 0, 0, 4, 1, 2, 3, 4});
    Bytes flood = roots.concat(Records.join(Collections.nCopies(2_000_000, record)));
    Offer offer = forged(all -> all.set(0, new Artifact(Part.HOST, flood)));

    assertThat(offer.offerTo(joiner)).isEqualTo(ResponseOfferSnapshot.Result.ACCEPT);
    assertThat(Offer.apply(joiner, 0, offer.chunks().get(0)).getResult())
        .isEqualTo(Result.REJECT_SNAPSHOT);
  }

  @Test
  void aRestoreSurvivesANewOfferAndACrash() throws IOException {
    assertThat(later.offerTo(joiner)).isEqualTo(ResponseOfferSnapshot.Result.ACCEPT);
    Offer.apply(joiner, 0, later.chunks().get(0));
    assertThat(honest.offerTo(joiner)).isEqualTo(ResponseOfferSnapshot.Result.ACCEPT);
    Offer.apply(joiner, 0, honest.chunks().get(0));

    // A clean stop tidies up, so the files of a crash are put back after it.
    Path staging = new Staging(joiner.home().data()).directory();
    Path saved = Files.move(staging, directory.resolve("saved"));
    joiner.close();
    Files.move(saved, staging);
    joiner = new TestChain(joiner.home().root(), CONFIG, Disk.DURABLE);

    assertNothingStaged();
    assertThat(Offer.apply(joiner, 1, honest.chunks().get(1)).getResult())
        .isEqualTo(Result.RETRY_SNAPSHOT);
  }

  @Test
  void aNodeThatHoldsASnapshotAndNoLaterBlockTakesAnother() throws IOException {
    later.restoreOn(joiner);
    try (Stream<Path> files = Files.walk(joiner.home().data())) {
      assertThat(files.mapToLong(file -> file.toFile().length()).sum())
          .as("the disk that a restore takes")
          .isLessThan(2 * later.manifest().stateBytes());
    }
    joiner.restart(CONFIG, Disk.DURABLE);

    assertThat(Joined.awaitsFirstBlock(joiner.home())).isTrue();
  }

  private void assertRefused(String forgery, Offer offer) {
    long height = joiner.height();
    assertThat(offer.offerTo(joiner)).as(forgery).isEqualTo(ResponseOfferSnapshot.Result.ACCEPT);
    ResponseApplySnapshotChunk answer = offer.applyTo(joiner);
    assertThat(answer.getResult()).as(forgery).isEqualTo(Result.REJECT_SNAPSHOT);
    assertThat(answer.getRejectSendersList()).containsExactly(Offer.SENDER);
    assertThat(joiner.height()).isEqualTo(height);
    assertNothingStaged();
  }

  private void assertNothingStaged() {
    assertThat(joiner.home().data().toFile().list())
        .containsExactlyInAnyOrder("host", "kernel", "lock");
  }

  private Offer forged(Consumer<List<Artifact>> change) {
    List<Artifact> changed = new ArrayList<>(artifacts);
    change.accept(changed);
    return honest.with(changed, directory.resolve("forger"));
  }

  private static Offer relisted(List<ByteString> chunks) {
    Manifest manifest = honest.manifest();
    List<Manifest.Chunk> listed =
        chunks.stream().map(chunk -> Manifest.Chunk.of(chunk.toByteArray())).toList();
    return honest.with(
        new Manifest(
            TestChain.FORMAT, manifest.height(), manifest.appHash(), manifest.artifacts(), listed),
        chunks);
  }

  private static Bytes flip(Bytes bytes, int bit) {
    byte[] flipped = bytes.array().clone();
    flipped[bit / 8 % flipped.length] ^= (byte) (1 << (bit % 8));
    return Bytes.wrap(flipped);
  }
}
