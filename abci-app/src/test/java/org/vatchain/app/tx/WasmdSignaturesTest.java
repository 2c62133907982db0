package org.vatchain.app.tx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.crypto.AccountKey;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.MultisigKey;
import org.vatchain.cosmos.crypto.PublicKey;
import org.vatchain.cosmos.module.Naming;
import org.vatchain.cosmos.tx.TxDraft;
import org.vatchain.proto.tx.MultiSignature;
import org.vatchain.proto.tx.SignerInfo;
import org.vatchain.proto.tx.Tx;

/**
 * Each line of signed-by-wasmd.txt is what {@code wasmd tx sign} or {@code tx multisign} of
 * v0.61.15 printed, in amino, for the chain {@code c}, the account number 1 and the sequence 2.
 */
class WasmdSignaturesTest {
  @BeforeAll
  static void adoptPrefix() {
    Address.adoptPrefix("wasm");
  }

  @AfterAll
  static void restorePrefix() {
    Naming.DEFAULT.adopt();
  }

  static Stream<String> lines() throws IOException {
    return Vectors.resource("signed-by-wasmd.txt").lines();
  }

  @ParameterizedTest
  @MethodSource("lines")
  void theSdkSignsTheSameDocument(String line) throws IOException {
    Tx tx = TestChain.RULES.json().read(Json.parse("a line", line), Tx.getDefaultInstance());
    TxDraft draft = new TxDraft(TestChain.RULES, tx);
    SignerInfo signer = tx.getAuthInfo().getSignerInfos(0);
    AccountKey key = AccountKey.of(signer.getPublicKey());
    List<PublicKey> keys = key.members();
    List<ByteString> signatures = tx.getSignaturesList();
    if (key instanceof MultisigKey shared) {
      keys = shared.markedBy(signer.getModeInfo().getMulti().getBitarray());
      signatures = MultiSignature.parseFrom(tx.getSignatures(0)).getSignaturesList();
    }
    byte[] document = draft.aminoDocument(new TxDraft.Signing("c", 1, 2));

    assertThat(draft.decoded().signers()).containsExactly(key.address());
    assertThat(
            Streams.zip(
                keys.stream(),
                signatures.stream(),
                (one, signature) -> one.verifies(document, signature.toByteArray())))
        .as(new String(document, UTF_8))
        .containsOnly(true);
  }
}
