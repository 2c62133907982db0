package org.vatchain.app.swingset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.AUTHORITY;
import static org.vatchain.app.testing.TestChain.BOB;
import static org.vatchain.app.testing.TestChain.CONFIG;

import com.google.common.collect.ImmutableMap;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.release.Release;
import org.vatchain.app.testing.Ballast;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.store.MerkleStore;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.swingset.ChunkedArtifact;
import org.vatchain.proto.swingset.MsgInstallBundle;
import org.vatchain.proto.swingset.MsgInstallBundleResponse;
import org.vatchain.proto.swingset.MsgSendChunk;
import org.vatchain.proto.tx.TxMsgData;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.MsgTerminate;
import org.vatchain.proto.v1.MsgUpgrade;
import org.vatchain.proto.v1.QueryBundlesRequest;
import org.vatchain.proto.v1.QueryGrpc;
import org.vatchain.proto.v1.QueryVatRequest;
import org.vatchain.proto.v1.QueryVatsRequest;
import org.vatchain.proto.v1.Vat;

/** A JavaScript vat's life by transaction: install, deploy, upgrade and end, and who may. */
class DeploymentTest {
  private static final ByteString JSON = ByteString.copyFrom(Greeter.BUNDLE.json().array());
  private static final String ID = Greeter.BUNDLE.id();

  @TempDir Path directory;

  @Test
  void theAuthorityInstallsDeploysUpgradesAndEnds() throws IOException {
    try (TestChain chain = TestChain.start(directory)) {
      assertThat(chain.reject(AUTHORITY, deploy(AUTHORITY, "hello"))).contains("bundle");
      assertThat(
              chain.fulfil(
                  AUTHORITY,
                  install(AUTHORITY)
                      .setCompressedBundle(Ballast.gzip(JSON))
                      .setUncompressedSize(JSON.size())
                      .build()))
          .contains(ID);
      chain.fulfil(AUTHORITY, deploy(AUTHORITY, "hello"));
      assertThat(greet(chain, "$0")).isEqualTo("\"Hello, $0 (1)\"");
      assertThat(chain.reject(BOB, TestChain.call(BOB, "spin", "").setVat("hello").build()))
          .isNotEmpty();

      for (Message byStranger :
          List.of(
              install(BOB).setBundleBytes(JSON).build(),
              deploy(BOB, "other"),
              upgrade(BOB),
              terminate(BOB))) {
        assertThat(chain.run(BOB, byStranger).getLog())
            .contains("only the authority", "unauthorized");
      }
      chain.fulfil(AUTHORITY, upgrade(AUTHORITY));
      assertThat(greet(chain, "(a")).isEqualTo("\"Hi, (a (2)\"");
      Vat vat =
          chain
              .abci()
              .query(
                  QueryGrpc.getVatMethod(), QueryVatRequest.newBuilder().setVat("hello").build(), 0)
              .getVat();
      assertThat(List.of(vat.getIncarnation(), vat.getPublished(), vat.getOwner()))
          .containsExactly(1L, true, AUTHORITY.address().toString());

      chain.fulfil(AUTHORITY, terminate(AUTHORITY));
      assertThat(chain.run(BOB, TestChain.call(BOB, "greet", "").setVat("hello").build()).getCode())
          .isEqualTo(38);
      assertThat(
              chain
                  .abci()
                  .query(QueryGrpc.getVatsMethod(), QueryVatsRequest.getDefaultInstance(), 0)
                  .getVatsList())
          .extracting(Vat::getName)
          .contains("teller")
          .doesNotContain("hello");
    }
  }

  @Test
  void whenAnyoneMayDeployANameStaysWithItsOwner() {
    try (TestChain chain =
        TestChain.start(directory, CONFIG, TestChain.withParams("{\"anyone_may_deploy\": true}"))) {
      assertThat(chain.reject(BOB, deploy(BOB, "hello"))).contains("bundle");
      chain.fulfil(ALICE, install(ALICE).setBundleBytes(JSON).build());
      chain.fulfil(ALICE, deploy(ALICE, "hello"));
      chain.run(BOB, TestChain.send(BOB, VatName.addressOf("hello"), "5ubld"));
      chain.fulfil(ALICE, upgrade(ALICE));
      for (Message theft :
          List.of(
              upgrade(BOB),
              terminate(BOB),
              deploy(BOB, "teller"),
              deploy(BOB, "j").toBuilder().clearBundleId().setJava("teller").build(),
              deploy(BOB, "c").toBuilder().setCritical(true).build())) {
        assertThat(chain.run(BOB, theft).getCode()).isEqualTo(4);
      }
      assertThat(chain.run(BOB, deploy(BOB, "v1")).getLog()).contains("reads as a vat's id");

      chain.fulfil(ALICE, terminate(ALICE));
      assertThat(chain.run(BOB, deploy(BOB, "hello")).getLog()).contains("belongs to someone else");
      chain.fulfil(ALICE, deploy(ALICE, "hello"));
      chain.fulfil(ALICE, TestChain.call(ALICE, "refund", "[5]").setVat("hello").build());
      assertThat(chain.abci().balances(VatName.addressOf("hello")).isEmpty()).isTrue();
    }
  }

  @Test
  void installsChunksInAnyOrderAndLeavesNothingBehind() throws IOException {
    ByteString gzipped = Ballast.gzip(JSON);
    List<ByteString> chunks =
        List.of(gzipped.substring(0, 100), gzipped.substring(100, 150), gzipped.substring(150));
    ChunkedArtifact.Builder artifact =
        ChunkedArtifact.newBuilder().setSha512(sha512(gzipped)).setSizeBytes(gzipped.size());
    chunks.forEach(
        chunk -> artifact.addChunksBuilder().setSha512(sha512(chunk)).setSizeBytes(chunk.size()));
    MsgInstallBundle manifest =
        install(AUTHORITY).setChunkedArtifact(artifact).setUncompressedSize(JSON.size()).build();
    try (TestChain chain = TestChain.start(directory)) {
      TxMsgData data = TxMsgData.parseFrom(chain.run(AUTHORITY, manifest, manifest).getData());
      assertThat(
              data.getMsgResponses(1).unpack(MsgInstallBundleResponse.class).getChunkedArtifactId())
          .isEqualTo(2);
      assertThat(
              chain.run(AUTHORITY, chunk(1, 2, chunks.get(2)), chunk(1, 0, chunks.get(0))).getLog())
          .isEmpty();
      assertThat(chain.run(AUTHORITY, chunk(1, 1, chunks.get(0))).getLog())
          .contains("chunk 1 does not have");
      assertThat(chain.run(AUTHORITY, chunk(1, 3, chunks.get(0))).getLog()).contains("no chunk 3");
      assertThat(chain.fulfil(AUTHORITY, chunk(1, 1, chunks.get(1)))).contains(ID);
      assertThat(
              chain
                  .abci()
                  .query(QueryGrpc.getBundlesMethod(), QueryBundlesRequest.getDefaultInstance(), 0)
                  .getBundles(0)
                  .getId())
          .isEqualTo(ID);
      assertThat(chain.run(AUTHORITY, chunk(1, 1, chunks.get(1))).getLog()).contains("no upload 1");

      assertThat(chain.run(AUTHORITY, chunk(2, 0, chunks.get(0))).getLog()).isEmpty();
      Timestamp later =
          Timestamps.fromSeconds(TestChain.GENESIS_SECONDS + Duration.ofHours(25).toSeconds());
      chain
          .abci()
          .call(
              RequestFinalizeBlock.newBuilder()
                  .setHeight(chain.height() + 1)
                  .setTime(later)
                  .build());
      chain.abci().commit();
      chain.close();
      try (MerkleStore store =
          MerkleStore.open(Disk.DURABLE, chain.home().host(), Release.CURRENT.stores())) {
        for (String table : List.of("upload/", "chunk/")) {
          assertThat(StoreMap.of(Mirror.STORE, table, Bytes.class).ids(store.latest(), 1))
              .isEmpty();
        }
      }
    }
  }

  @Test
  void namesWhatIsWrongWithABundle() throws IOException {
    ByteString bomb = Ballast.gzip(ByteString.copyFrom(new byte[50 << 20]));
    Map<MsgInstallBundle.Builder, String> problems =
        ImmutableMap.of(
            install(AUTHORITY), "exactly one of",
            install(AUTHORITY)
                    .setBundle(JSON.toStringUtf8().replace(ID.substring(3), "0".repeat(128))),
                "is not the hash of",
            install(AUTHORITY).setCompressedBundle(JSON).setUncompressedSize(10), "not valid gzip",
            install(AUTHORITY)
                    .setCompressedBundle(
                        Ballast.gzip(JSON).concat(Ballast.gzip(JSON).substring(0, 10)))
                    .setUncompressedSize(JSON.size()),
                "not valid gzip",
            install(AUTHORITY).setCompressedBundle(bomb).setUncompressedSize(1000),
                "does not unpack to",
            install(AUTHORITY).setCompressedBundle(bomb).setUncompressedSize(50 << 20),
                "uncompressed_size must be");
    try (TestChain chain = TestChain.start(directory)) {
      problems.forEach(
          (message, problem) ->
              assertThat(chain.run(AUTHORITY, message.build()).getLog()).contains(problem));
    }
  }

  private static String greet(TestChain chain, String name) {
    return chain.fulfil(
        BOB,
        TestChain.call(BOB, "greet", Json.array().add(name).toString()).setVat("hello").build());
  }

  private static MsgInstallBundle.Builder install(PrivateKey key) {
    return MsgInstallBundle.newBuilder().setSubmitter(key.address().toByteString());
  }

  private static MsgSendChunk chunk(long upload, long index, ByteString data) {
    return MsgSendChunk.newBuilder()
        .setSubmitter(install(AUTHORITY).getSubmitter())
        .setChunkedArtifactId(upload)
        .setChunkIndex(index)
        .setChunkData(data)
        .build();
  }

  private static MsgDeploy deploy(PrivateKey key, String name) {
    return MsgDeploy.newBuilder()
        .setSender(key.address().toString())
        .setName(name)
        .setBundleId(ID)
        .setParameters("{\"word\": \"Hello\"}")
        .build();
  }

  private static MsgUpgrade upgrade(PrivateKey key) {
    return MsgUpgrade.newBuilder()
        .setSender(key.address().toString())
        .setVat("hello")
        .setBundleId(ID)
        .setParameters("{\"word\": \"Hi\"}")
        .build();
  }

  private static MsgTerminate terminate(PrivateKey key) {
    return MsgTerminate.newBuilder().setSender(key.address().toString()).setVat("hello").build();
  }

  private static String sha512(ByteString bytes) {
    return Hashing.sha512().hashBytes(bytes.toByteArray()).toString();
  }
}
