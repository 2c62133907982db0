package org.vatchain.app.notes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.AUTHORITY;
import static org.vatchain.app.testing.TestChain.BOB;

import com.google.common.io.Resources;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.testing.Releases;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.proof.Proofs;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.abci.ResponseQuery;
import org.vatchain.proto.notes.BoardGrpc;
import org.vatchain.proto.notes.MsgPin;
import org.vatchain.proto.notes.NoteRequest;
import org.vatchain.proto.v1.QueryGrpc;
import org.vatchain.proto.v1.QueryOutcomeRequest;
import org.vatchain.proto.v1.QueryOutcomeResponse;

/** What a module gets for its one line in the list, which is in {@link Releases}. */
class NotesModuleTest {
  @TempDir Path directory;
  private TestChain chain;

  @BeforeEach
  void start() {
    Genesis genesis = TestChain.withParams("{\"inbound_max\": 2}");
    chain =
        TestChain.start(
            directory,
            TestChain.CONFIG,
            new Genesis(
                genesis.authority(),
                genesis.accounts(),
                genesis.swingset(),
                Json.object().put("first_note", "welcome")),
            TestChain.running(Releases.WITH_NOTES));
  }

  @AfterEach
  void stop() {
    chain.close();
  }

  @Test
  void itHasItsGenesisMessageErrorQueryAndProofs() {
    assertThat(note(AUTHORITY)).isEqualTo("welcome");
    ExecTxResult refused = chain.run(ALICE, pin(" "));
    assertThat(refused.getCodespace() + refused.getCode()).isEqualTo("notes2");

    ByteString appHash = chain.block(chain.sign(ALICE, pin("hello"))).getAppHash();
    assertThat(note(ALICE)).isEqualTo("hello");
    Bytes key = Bytes.of("note/" + ALICE.address());
    ResponseQuery proved =
        chain.abci().query("/store/notes/key", ByteString.copyFrom(key.array()), 0, true);
    assertThat(
            Proofs.verify(
                new Hash(Bytes.wrap(appHash.toByteArray())), "notes", key, proved.getProofOps()))
        .contains(Codec.of(String.class).encode("hello"));
  }

  @Test
  void restAndReflectionServeIt() throws Exception {
    URI url =
        URI.create(
            "http://"
                + chain.node().address(AppConfig.API_ADDRESS)
                + "/notes/v1/"
                + AUTHORITY.address());
    assertThat(Resources.toString(url.toURL(), UTF_8)).isEqualTo("{\"text\":\"welcome\"}");

    ManagedChannel channel =
        ManagedChannelBuilder.forTarget(chain.node().address(AppConfig.GRPC_ADDRESS).toString())
            .usePlaintext()
            .build();
    try {
      var call = ServerReflectionGrpc.newBlockingV2Stub(channel).serverReflectionInfo();
      call.write(
          ServerReflectionRequest.newBuilder().setFileContainingSymbol("notes.v1.MsgPin").build());
      assertThat(call.read().hasFileDescriptorResponse()).isTrue();
    } finally {
      channel.shutdownNow();
    }
  }

  @Test
  void eachDispatchedCallHasItsOwnOutcomeAndARefusedErrandLeavesNothing() {
    Message count = TestChain.call(ALICE, "count", "[]").build();
    Message unaffordable = pin("", TestChain.send(ALICE, BOB.address(), "1uist"));
    ByteString tx = chain.sign(ALICE, pin("outer", count, unaffordable, pin("inner", count)));
    assertThat(chain.block(tx).getTxResults(0).getLog()).isEmpty();

    assertThat(outcome(tx, 0).getResult()).isEqualTo("1");
    assertThat(outcome(tx, 2, 0).getResult()).isEqualTo("2");
    assertThat(chain.abci().balances(BOB.address())).isEqualTo(TestChain.WEALTH);
  }

  @Test
  void aDispatchedCallIsDroppedWithItsTransaction() {
    assertThat(chain.run(ALICE, pin("", TestChain.call(ALICE, "count", "[]").build())).getCode())
        .isEqualTo(2);
    assertThat(chain.fulfil(ALICE, TestChain.call(ALICE, "count", "[]").build())).isEqualTo("1");
  }

  @Test
  void nestedMessagesMeetTheChecksOfAnyOther() {
    Message count = TestChain.call(ALICE, "count", "[]").build();
    assertThat(chain.run(ALICE, pin("three", count, count, count)).getLog())
        .contains("no room for 3 more");
    assertThat(
            chain.run(ALICE, pin("theft", TestChain.send(BOB, ALICE.address(), "1uist"))).getLog())
        .contains("someone else's");

    Message nested = count;
    for (int depth = 0; depth < 6; depth++) {
      nested = pin("deep", nested);
    }
    assertThat(chain.run(ALICE, nested).getLog()).isEmpty();
    assertThat(chain.run(ALICE, pin("deeper", nested)).getLog()).contains("nest over 6 deep");
  }

  @Test
  void aChainWithoutItsStoreRefusesItUntilAnUpgrade() {
    Path other = directory.resolve("other");
    TestChain.start(other).close();
    assertThatThrownBy(
            () ->
                new TestChain(
                    other, TestChain.CONFIG, Disk.DURABLE, TestChain.running(Releases.WITH_NOTES)))
        .hasMessageContaining("a new store needs a new app version");
  }

  private String note(PrivateKey author) {
    return chain
        .abci()
        .query(
            BoardGrpc.getNoteMethod(),
            NoteRequest.newBuilder().setAuthor(author.address().toString()).build(),
            0)
        .getText();
  }

  private QueryOutcomeResponse outcome(ByteString tx, Integer... places) {
    QueryOutcomeRequest request =
        QueryOutcomeRequest.newBuilder()
            .setTxHash(Hash.of(tx.toByteArray()).hex())
            .addAllDispatched(List.of(places))
            .build();
    return chain.abci().query(QueryGrpc.getOutcomeMethod(), request, 0);
  }

  private static MsgPin pin(String text, Message... errands) {
    MsgPin.Builder pin = MsgPin.newBuilder().setAuthor(ALICE.address().toString()).setText(text);
    Stream.of(errands).forEach(errand -> pin.addErrands(Any.pack(errand, "/")));
    return pin.build();
  }
}
