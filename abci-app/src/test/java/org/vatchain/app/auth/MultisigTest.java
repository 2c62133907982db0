package org.vatchain.app.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.AUTHORITY;
import static org.vatchain.app.testing.TestChain.BOB;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.MultisigKey;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.crypto.PublicKey;
import org.vatchain.cosmos.tx.TxDraft;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.proto.auth.BaseAccount;
import org.vatchain.proto.bank.MsgSend;
import org.vatchain.proto.tx.Fee;
import org.vatchain.proto.v1.MsgSetAuthority;

class MultisigTest {
  private static final PrivateKey CAROL = TestChain.key("carol");
  private static final MultisigKey BOARD =
      new MultisigKey(2, List.of(ALICE.publicKey(), BOB.publicKey(), CAROL.publicKey()));

  @TempDir Path directory;

  @Test
  void twoOfThreeSignAndCanBeTheAuthority() {
    try (TestChain chain = TestChain.start(directory)) {
      chain.run(ALICE, TestChain.send(ALICE, BOARD.address(), "100000000ubld"));
      MsgSend pay =
          TestChain.send(ALICE, BOB.address(), "1ubld").toBuilder()
              .setFromAddress(BOARD.address().toString())
              .build();

      assertThat(codeOf(chain, signed(chain, BOARD, pay, Map.of(ALICE, ALICE)))).isEqualTo(4);
      assertThat(codeOf(chain, signed(chain, BOARD, pay, Map.of(ALICE, ALICE, BOB, ALICE))))
          .isEqualTo(4);
      MultisigKey laxer = new MultisigKey(1, BOARD.members());
      assertThat(codeOf(chain, signed(chain, laxer, pay, Map.of(ALICE, ALICE)))).isEqualTo(8);
      assertThat(codeOf(chain, signed(chain, BOARD, pay, Map.of(ALICE, ALICE, CAROL, CAROL))))
          .isZero();
      assertThat(chain.abci().account(BOARD.address()).orElseThrow().getPubKey())
          .isEqualTo(BOARD.toAny());

      assertThat(chain.run(AUTHORITY, handOver(AUTHORITY.address(), BOARD.address())).getLog())
          .isEmpty();
      Message back = handOver(BOARD.address(), ALICE.address());
      assertThat(codeOf(chain, signed(chain, BOARD, back, Map.of(BOB, BOB, CAROL, CAROL))))
          .isZero();
    }
  }

  @Test
  void aTransactionBringsAtMostSevenKeys() {
    List<PrivateKey> keys = IntStream.range(0, 8).mapToObj(i -> TestChain.key("k" + i)).toList();
    MultisigKey crowd = new MultisigKey(1, Lists.transform(keys, PrivateKey::publicKey));
    try (TestChain chain = TestChain.start(directory)) {
      chain.run(ALICE, TestChain.send(ALICE, crowd.address(), "100000000ubld"));
      Message message = handOver(crowd.address(), ALICE.address());
      assertThat(codeOf(chain, signed(chain, crowd, message, Map.of(keys.get(0), keys.get(0)))))
          .isEqualTo(14);
    }
  }

  private static MsgSetAuthority handOver(Address from, Address to) {
    return MsgSetAuthority.newBuilder()
        .setAuthority(from.toString())
        .setNewAuthority(to.toString())
        .build();
  }

  /** Each of the map's values signs in the place of its key. */
  private static ByteString signed(
      TestChain chain, MultisigKey key, Message message, Map<PrivateKey, PrivateKey> signers) {
    Fee fee = Fee.newBuilder().setGasLimit(200_000).addAllAmount(TestChain.FEE.toProto()).build();
    TxDraft draft = TxDraft.unsigned(TestChain.RULES, TxSigner.body(List.of(message), ""), fee);
    BaseAccount account = chain.abci().account(draft.decoded().payer()).orElseThrow();
    byte[] document =
        draft.aminoDocument(
            new TxDraft.Signing(
                TestChain.CHAIN_ID, account.getAccountNumber(), account.getSequence()));
    Map<PublicKey, ByteString> parts = new HashMap<>();
    signers.forEach(
        (member, signer) ->
            parts.put(member.publicKey(), ByteString.copyFrom(signer.sign(document))));
    return draft.signedBy(key, parts, account.getSequence()).encoded();
  }

  private static int codeOf(TestChain chain, ByteString tx) {
    return chain.block(tx).getTxResults(0).getCode();
  }
}
