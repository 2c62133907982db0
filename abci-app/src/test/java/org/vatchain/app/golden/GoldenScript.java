package org.vatchain.app.golden;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.AUTHORITY;
import static org.vatchain.app.testing.TestChain.BOB;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.vatchain.app.swingset.SwingsetParams;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.proto.swingset.ChunkedArtifact;
import org.vatchain.proto.swingset.MsgInstallBundle;
import org.vatchain.proto.swingset.MsgSendChunk;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.MsgSetAuthority;
import org.vatchain.proto.v1.MsgSetValidator;
import org.vatchain.proto.v1.MsgTerminate;
import org.vatchain.proto.v1.MsgUpdateParams;
import org.vatchain.proto.v1.MsgUpgrade;
import org.vatchain.proto.v1.Params;
import org.vatchain.proto.v1.UpgradeStyle;

/** The transactions of a golden chain. It ends with all kinds of work unfinished. */
final class GoldenScript {
  static final String PARAMS =
      """
      {"background_computrons": 20000000, "foreground_computrons": 4000000, "window_size": 2,
       "delivery_computrons_max": 50000000}
      """;

  /** The upload that is left unfinished lacks the start of the last bundle. */
  static final int MISSING_CHUNK_BYTES = 100;

  private final Signers signers = new Signers();
  private final String authority = AUTHORITY.address().toString();
  private final ByteString submitter = AUTHORITY.address().toByteString();
  private final List<List<ByteString>> blocks = new ArrayList<>();

  /** The three bundles differ, so that each way of installing one adds something. */
  static List<List<ByteString>> blocks(List<String> bundles) throws IOException {
    GoldenScript script = new GoldenScript();
    script.block();
    script.useTheBankAndTheAuthority();
    script.manageVats(bundles.get(0), bundles.get(1));
    script.callVats();
    script.leaveWorkUnfinished(ByteString.copyFromUtf8(bundles.get(2)));
    return script.blocks;
  }

  private void useTheBankAndTheAuthority() {
    Params params =
        SwingsetParams.DEFAULT.with(Json.parse("params", PARAMS)).toProto().toBuilder()
            .addDeployers(BOB.address().toString())
            .build();
    block(
        signers.sign(ALICE, TestChain.send(ALICE, TestChain.key("carol").address(), "5uist")),
        signers.sign(BOB, TestChain.send(BOB, ALICE.address(), "9999uist")),
        ByteString.copyFromUtf8("not a transaction"),
        signers.sign(
            AUTHORITY,
            MsgSetValidator.newBuilder()
                .setAuthority(authority)
                .setPubKey(TestChain.validatorKey(1))
                .setPower(1)
                .setName("second")
                .build(),
            MsgUpdateParams.newBuilder().setAuthority(authority).setParams(params).build(),
            handOver(AUTHORITY, ALICE)),
        signers.sign(ALICE, handOver(ALICE, AUTHORITY)));
  }

  private void manageVats(String whole, String gzipped) throws IOException {
    ByteString.Output packed = ByteString.newOutput();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(gzipped.getBytes(UTF_8));
    }
    MsgDeploy.Builder deploy = MsgDeploy.newBuilder().setSender(authority);
    block(
        signers.sign(AUTHORITY, install().setBundle(whole).build()),
        signers.sign(
            AUTHORITY,
            install()
                .setCompressedBundle(packed.toByteString())
                .setUncompressedSize(gzipped.getBytes(UTF_8).length)
                .build()),
        signers.sign(AUTHORITY, deploy.clone().setName("second").setBundleId("keeper").build()),
        signers.sign(AUTHORITY, deploy.clone().setName("doomed").setJava("counter").build()));
    idle(3);
    MsgUpgrade.Builder upgrade = MsgUpgrade.newBuilder().setSender(authority);
    block(
        signers.call(ALICE, "second", "hold", "[]", "3uist"),
        signers.call(ALICE, "java-counter", "increment", "[5]"));
    block(
        signers.sign(AUTHORITY, upgrade.clone().setVat("second").setBundleId("keeper").build()),
        signers.sign(
            AUTHORITY,
            upgrade
                .clone()
                .setVat("java-counter")
                .setJava("counter")
                .setStyle(UpgradeStyle.UPGRADE_STYLE_REPLAY)
                .build()),
        signers.sign(
            AUTHORITY, MsgTerminate.newBuilder().setSender(authority).setVat("doomed").build()));
    idle(3);
  }

  private void callVats() {
    block(
        signers.call(ALICE, "keeper", "note", "[\"before the heap snapshot\"]", "20uist"),
        signers.call(ALICE, "keeper", "store", "[\"first\"]"),
        signers.call(BOB, "keeper", "askChild", "[]"),
        signers.call(BOB, "keeper", "nothing", "[{\"a\": 1.50}]"));
    // The first four earn a heap snapshot, and the last passes the meter's limit.
    for (int turns : List.of(1_500_000, 1_500_000, 1_500_000, 1_500_000, 1_000_000_000)) {
      block(signers.call(BOB, "keeper", "toil", "[" + turns + "]"));
    }
    block(
        signers.call(ALICE, "keeper", "pay", "[7]"),
        signers.call(ALICE, "keeper", "pay", "[1000]"),
        signers.call(ALICE, "keeper", "sleep", "[1]"));
    idle(8);
  }

  private void leaveWorkUnfinished(ByteString bundle) {
    List<ByteString> chunks =
        List.of(bundle.substring(0, MISSING_CHUNK_BYTES), bundle.substring(MISSING_CHUNK_BYTES));
    ChunkedArtifact.Builder artifact =
        ChunkedArtifact.newBuilder().setSha512(sha512(bundle)).setSizeBytes(bundle.size());
    chunks.forEach(
        chunk -> artifact.addChunksBuilder().setSha512(sha512(chunk)).setSizeBytes(chunk.size()));
    block(
        signers.call(ALICE, "keeper", "note", "[\"in the transcript\"]"),
        signers.call(ALICE, "keeper", "hold", "[]", "11uist"),
        signers.call(BOB, "keeper", "hold", "[]", "13uist"),
        signers.call(BOB, "keeper", "sleep", "[10]"),
        signers.sign(AUTHORITY, install().setChunkedArtifact(artifact).build()),
        signers.sign(
            AUTHORITY,
            MsgSendChunk.newBuilder()
                .setSubmitter(submitter)
                .setChunkedArtifactId(1)
                .setChunkIndex(1)
                .setChunkData(chunks.get(1))
                .build()));
    block(
        signers.call(ALICE, "keeper", "store", "[\"second\"]"),
        signers.call(BOB, "second", "toil", "[1000000]"),
        signers.call(BOB, "second", "note", "[\"in the window\"]"),
        signers.call(BOB, "second", "toil", "[1000]"),
        signers.call(BOB, "second", "note", "[\"in the queue\"]", "17uist"));
  }

  private void block(ByteString... txs) {
    blocks.add(List.of(txs));
  }

  private void idle(int count) {
    blocks.addAll(Collections.nCopies(count, List.of()));
  }

  private MsgInstallBundle.Builder install() {
    return MsgInstallBundle.newBuilder().setSubmitter(submitter);
  }

  private static MsgSetAuthority handOver(PrivateKey from, PrivateKey to) {
    return MsgSetAuthority.newBuilder()
        .setAuthority(from.address().toString())
        .setNewAuthority(to.address().toString())
        .build();
  }

  private static String sha512(ByteString bytes) {
    return Hashing.sha512().hashBytes(bytes.toByteArray()).toString();
  }
}
