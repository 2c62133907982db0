package org.vatchain.modules.bank;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.proto.bank.Input;
import org.vatchain.proto.bank.MsgMultiSend;
import org.vatchain.proto.bank.MsgMultiSendResponse;
import org.vatchain.proto.bank.Output;
import org.vatchain.proto.base.Coin;

/** One payment to several addresses. */
record MultiSend(Bank bank) {
  private static final ErrorCode NO_INPUTS = error(2, "no inputs to send transaction");
  private static final ErrorCode NO_OUTPUTS = error(3, "no outputs to send transaction");
  private static final ErrorCode MISMATCH = error(4, "sum inputs != sum outputs");
  private static final ErrorCode MANY_SENDERS = error(9, "multiple senders not allowed");

  private record Payment(Address to, Coins coins) {}

  void addTo(Registry registry) {
    registry.errors(NO_INPUTS, NO_OUTPUTS, MISMATCH, MANY_SENDERS);
    registry.message(
        MessageType.of(
                MsgMultiSend.getDefaultInstance(),
                "cosmos-sdk/MsgMultiSend",
                "inputs.address",
                this::send)
            .checkedBy(MultiSend::requireOneSender));
  }

  private static void requireOneSender(MsgMultiSend message) {
    if (message.getInputsCount() != 1) {
      throw (message.getInputsCount() == 0 ? NO_INPUTS : MANY_SENDERS).because("");
    }
  }

  private MsgMultiSendResponse send(MsgMultiSend message, MessageContext context) {
    if (message.getOutputsCount() == 0) {
      throw NO_OUTPUTS.because("");
    }
    Input input = message.getInputs(0);
    Coins total = coins(input.getCoinsList());
    List<Payment> payments = message.getOutputsList().stream().map(MultiSend::payment).toList();
    requireSum(total, payments);
    payments.forEach(payment -> Bank.requirePayable(context, payment.to));
    context.events().emit("message", "sender", input.getAddress());
    bank.spend(context, context.signer(), total);
    payments.forEach(each -> bank.deliver(context, context.signer(), each.to, each.coins));
    return MsgMultiSendResponse.getDefaultInstance();
  }

  private static void requireSum(Coins total, List<Payment> payments) {
    Map<String, BigInteger> sum = new TreeMap<>();
    for (Payment payment : payments) {
      payment.coins.amounts().forEach((denom, amount) -> sum.merge(denom, amount, BigInteger::add));
    }
    if (!sum.equals(total.amounts())) {
      throw MISMATCH.because("");
    }
  }

  private static Payment payment(Output output) {
    return new Payment(
        ErrorCode.INVALID_ADDRESS.unlessValid(
            "invalid output address", () -> Address.parse(output.getAddress())),
        coins(output.getCoinsList()));
  }

  private static Coins coins(List<Coin> given) {
    if (given.isEmpty()) {
      throw ErrorCode.INVALID_COINS.because("there are no coins to send");
    }
    return ErrorCode.INVALID_COINS.unlessValid("coins", () -> Coins.fromProto(given));
  }

  private static ErrorCode error(int number, String words) {
    return new ErrorCode(BankModule.NAME, number, words);
  }
}
