package org.vatchain.app.tx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.testing.TestChain.AUTHORITY;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.util.JsonFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.testing.Forgeries;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cosmos.tx.TxDraft;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.proto.swingset.MsgProvision;
import org.vatchain.proto.swingset.MsgSendChunk;
import org.vatchain.proto.tx.Fee;
import org.vatchain.proto.tx.TxBody;
import org.vatchain.proto.tx.TxRaw;

/**
 * The lines of amino-documents.txt alternate: a body, and what cosmossdk.io/x/tx v0.14.0 gave to
 * sign for it, with the schema of agoric-sdk at commit 98e20a0.
 */
class AminoDocumentsTest {
  @TempDir Path directory;

  @Test
  void aSignatureOfWhatAgoricSignsIsAccepted() throws IOException {
    List<String> lines = Vectors.resource("amino-documents.txt").lines().toList();
    assertThat(lines).hasSize(16);
    try (TestChain chain = TestChain.start(directory)) {
      for (List<String> pair : Lists.partition(lines, 2)) {
        String document = pair.get(1).replace("SIGNER", AUTHORITY.address().toString());
        TxRaw.Builder tx = TxRaw.parseFrom(Forgeries.withBody(body(pair.get(0)))).toBuilder();
        tx.setSignatures(0, ByteString.copyFrom(AUTHORITY.sign(document.getBytes(UTF_8))));
        assertThat(chain.abci().check(tx.build().toByteString()).getLog()).as(document).isEmpty();
        chain.block();
      }
    }
  }

  @Test
  void aProvisionHasBothItsAddressesInBech32() {
    MsgProvision provision =
        MsgProvision.newBuilder()
            .setAddress(TestChain.BOB.address().toByteString())
            .setSubmitter(AUTHORITY.address().toByteString())
            .build();
    TxDraft draft =
        TxDraft.unsigned(
            TestChain.RULES, TxSigner.body(List.of(provision), ""), Fee.getDefaultInstance());
    assertThat(new String(draft.aminoDocument(new TxDraft.Signing("c", 0, 0)), UTF_8))
        .contains(TestChain.BOB.address().toString(), AUTHORITY.address().toString());
  }

  @Test
  void aTimeoutThatGoCannotReadIsRefused() {
    TxBody.Builder body =
        TxSigner.body(List.of(TestChain.send(AUTHORITY, AUTHORITY.address(), "1ubld")), "")
            .toBuilder();
    body.getTimeoutTimestampBuilder().setSeconds(Long.MAX_VALUE);
    try (TestChain chain = TestChain.start(directory)) {
      assertThat(
              chain.block(Forgeries.withBody(body.build().toByteString())).getTxResults(0).getLog())
          .isEqualTo("a time is out of range: tx parse error");
    }
  }

  private static ByteString body(String json) throws IOException {
    String signer = Base64.getEncoder().encodeToString(AUTHORITY.address().bytes().array());
    TxBody.Builder body = TxBody.newBuilder();
    JsonFormat.parser()
        .usingTypeRegistry(
            JsonFormat.TypeRegistry.newBuilder().add(MsgSendChunk.getDescriptor()).build())
        .merge(json.replace("SIGNER", signer), body);
    return body.build().toByteString();
  }
}
