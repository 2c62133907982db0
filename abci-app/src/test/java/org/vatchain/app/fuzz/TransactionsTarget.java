package org.vatchain.app.fuzz;

import static com.google.common.base.Preconditions.checkState;
import static org.vatchain.app.testing.TestChain.AUTHORITY;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.testing.Forgeries;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.cosmos.tx.Transaction;

/**
 * A transaction, through a simulation. That checks no signature, so a changed message still reaches
 * its handler. In a block, any exception there would stop every node.
 */
final class TransactionsTarget implements Target {
  private final Path directory = Scratch.directory();
  private final Chain chain;

  TransactionsTarget() {
    chain = Scratch.chainIn(directory);
  }

  @Override
  public List<byte[]> seeds() {

    List<Message> messages = new ArrayList<>();
    messages.add(TestChain.send(AUTHORITY, TestChain.BOB.address(), "5ubld"));
    messages.add(
        TestChain.call(AUTHORITY, "pay", "[\"a\", {\"b\": 1.5e3}]")
            .addAllFunds(Coins.parse("5uist").toProto())
            .build());
    for (MessageType<?> type : TestChain.MESSAGE_TYPES) {
      Message.Builder message = type.prototype().newBuilderForType();
      for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
        if (field.getType() == FieldDescriptor.Type.STRING && !field.isRepeated()) {
          message.setField(field, field.getName().matches("vat|name|java.*") ? "teller" : "{}");
        }
      }
      messages.add(Forgeries.naming(AUTHORITY.address(), type, message));
    }
    // The decoder itself refuses some kinds, if they are filled so blindly.
    return messages.stream()
        .map(each -> TestChain.sign(AUTHORITY, 0, each))
        .filter(tx -> TestChain.RULES.decode(tx) instanceof Transaction.Decoded)
        .map(ByteString::toByteArray)
        .toList();
  }

  @Override
  public void parse(byte[] input) {
    ByteString tx = ByteString.copyFrom(input);
    try (StoreView latest = chain.view(0)) {
      chain.mempool().simulate(tx, latest, Transaction.GAS_MAX);
    }
    if (!(TestChain.RULES.decode(tx) instanceof Transaction.Decoded decoded)) {
      throw new BadInput("not a transaction");
    }
    checkState(decoded.raw().toByteString().equals(tx), "a second encoding");
  }

  @Override
  public void close() {
    chain.close();
    Directories.delete(directory);
  }
}
