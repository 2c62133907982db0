package org.vatchain.app.tx;

import static org.assertj.core.api.Assertions.assertThat;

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
import org.vatchain.app.testing.Forgeries;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cosmos.tx.MessageType;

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
              TestChain.sign(TestChain.AUTHORITY, sequence + txs.size(), signed(pick(types)));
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

  private Message signed(MessageType<?> type) {
    Message.Builder message = filled(type.prototype().newBuilderForType());
    return Forgeries.naming(TestChain.AUTHORITY.address(), type, message);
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
