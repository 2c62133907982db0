package org.vatchain.app.tx;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.agoric.Bridged;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.genesis.StakedGenesis;
import org.vatchain.app.staking.Staker;
import org.vatchain.app.testing.Forgeries;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.modules.gov.GovModule;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.gov.MsgSubmitProposal;
import org.vatchain.proto.gov.MsgVote;
import org.vatchain.proto.gov.VoteOption;

/** Well-signed messages with odd values in every field get a code, and never stop a node. */
class HostileMessagesTest {
  private static final List<String> TEXTS =
      List.of(
          "",
          " ",
          "teller",
          "count",
          "ask",
          "pay",
          "v1",
          "v999",
          "$0",
          "(a",
          "[]",
          "{}",
          "[1e999999999]",
          "{\"a\":1e-999999999}",
          "[\"\\ud800\"]",
          "[\"pay\",[\"\",\"\"]]",
          "[\"setValue\",[]]",
          "[".repeat(100),
          "ubld",
          "1",
          "-1",
          "\0",
          "🌍".repeat(300),
          "agoric1",
          "0".repeat(128),
          TestChain.BOB.address().toString());
  private static final List<Long> NUMBERS =
      List.of(0L, 1L, 2L, 3L, 100L, -1L, Long.MAX_VALUE, Long.MIN_VALUE);

  @TempDir Path directory;

  private final Random random = new Random(1);

  @Test
  void everyKindOfMessageSurvivesOddValues() {
    Set<Integer> codes = new TreeSet<>();
    List<MessageType<?>> types = TestChain.MESSAGE_TYPES;
    try (TestChain chain =
        TestChain.start(directory, TestChain.CONFIG, Bridged.addTo(TestChain.GENESIS))) {
      for (int block = 0; block < 20; block++) {
        long sequence =
            chain.abci().account(TestChain.AUTHORITY.address()).orElseThrow().getSequence();
        List<ByteString> txs = new ArrayList<>();
        while (txs.size() < 100) {
          ByteString tx =
              TestChain.sign(
                  TestChain.AUTHORITY,
                  sequence + txs.size(),
                  signed(pick(types), TestChain.AUTHORITY.address()));
          if (chain.abci().check(tx).getCode() == 0) {
            txs.add(tx);
          }
        }
        chain.abci().block(txs).getTxResultsList().forEach(result -> codes.add(result.getCode()));
      }
      assertThat(chain.node().stopped()).isNotDone();
    }
    assertThat(codes).contains(0, 7, 8, 10, 18, 38).doesNotContain(32);
  }

  /** These run as a block ends, where no transaction's steps come before or after them. */
  @Test
  void everyKindOfMessageSurvivesAProposal() {
    Staker voter = new Staker(TestChain.AUTHORITY, "ubld");
    Genesis genesis =
        StakedGenesis.withParams(
            StakedGenesis.withGentxs(
                TestChain.GENESIS.withAuthority(GovModule.ACCOUNT),
                List.of(voter.gentx(0, 30_000_000, "0.1"))),
            "gov",
            "{\"voting_period\": \"1s\", \"expedited_voting_period\": \"0.5s\"}");
    Set<String> results = new TreeSet<>();
    try (TestChain chain = TestChain.start(directory, TestChain.CONFIG, genesis)) {
      long sequence = chain.abci().account(voter.key().address()).orElseThrow().getSequence();
      long id = 1;
      for (int block = 0; block < 8; block++) {
        for (MessageType<?> type : TestChain.MESSAGE_TYPES) {
          ByteString tx =
              TestChain.sign(
                  voter.key(), sequence, proposal(signed(type, GovModule.ACCOUNT)), yes(id));
          if (chain.abci().check(tx).getCode() == 0) {
            ResponseFinalizeBlock done = chain.block(tx);
            sequence++;
            id += done.getTxResults(0).getCode() == 0 ? 1 : 0;
            done.getEventsList().stream()
                .filter(event -> event.getType().equals("active_proposal"))
                .forEach(event -> results.add(event.getAttributes(1).getValue()));
          }
        }
      }
      assertThat(chain.node().stopped()).isNotDone();
    }
    assertThat(results).containsExactly("proposal_failed", "proposal_passed");
  }

  private static Message proposal(Message message) {
    return MsgSubmitProposal.newBuilder()
        .setProposer(TestChain.AUTHORITY.address().toString())
        .setTitle("Odd")
        .setSummary("Values")
        .addAllInitialDeposit(Coins.parse("10000000ubld").toProto())
        .addMessages(Any.pack(message, "/"))
        .build();
  }

  private static Message yes(long id) {
    return MsgVote.newBuilder()
        .setProposalId(id)
        .setVoter(TestChain.AUTHORITY.address().toString())
        .setOption(VoteOption.VOTE_OPTION_YES)
        .build();
  }

  private Message signed(MessageType<?> type, Address signer) {
    return Forgeries.naming(signer, type, filled(type.prototype().newBuilderForType()));
  }

  private Message.Builder filled(Message.Builder message) {
    for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
      if (random.nextInt(3) == 0) {
        continue;
      }
      Object value =
          switch (field.getJavaType()) {
            case STRING ->
                field.getName().equals("vat") && random.nextBoolean() ? "teller" : pick(TEXTS);
            case BYTE_STRING -> ByteString.copyFromUtf8(pick(TEXTS));
            case LONG -> pick(NUMBERS);
            case INT -> pick(NUMBERS).intValue();
            case BOOLEAN -> random.nextBoolean();
            case ENUM -> field.getEnumType().findValueByNumberCreatingIfUnknown(random.nextInt(5));
            case MESSAGE -> filled(message.newBuilderForField(field)).build();
            case FLOAT, DOUBLE -> throw new AssertionError("consensus has no use for " + field);
          };
      message.setField(field, field.isRepeated() ? List.of(value) : value);
    }
    return message;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
