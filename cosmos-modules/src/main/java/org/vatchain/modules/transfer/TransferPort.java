package org.vatchain.modules.transfer;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import java.util.Optional;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.Events;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.ibc.ChannelId;
import org.vatchain.modules.ibc.IbcError;
import org.vatchain.modules.ibc.IbcPort;
import org.vatchain.proto.ibc.channel.ChannelEnd;
import org.vatchain.proto.ibc.channel.Packet;

/** Takes the transfers that arrive, and refunds those that did not. */
public record TransferPort(Bank bank, TransferHooks hooks) implements IbcPort {
  static final String VERSION = "ics20-1";
  static final String PACKET_EVENT = "fungible_token_packet";

  @Override
  public String name() {
    return Transfers.NAME;
  }

  @Override
  public String negotiate(ChannelEnd.Order order, String proposed) {
    IbcError.CHANNEL_ORDERING.unless(
        order == ChannelEnd.Order.ORDER_UNORDERED, "a channel for transfers is unordered");
    return VERSION;
  }

  /** Its vouchers could never go home. */
  @Override
  public boolean mayClose() {
    return false;
  }

  /** A refusal is an answer, which sends the coins home. A relayer's lack of gas is none. */
  @Override
  public void receive(Context context, Packet packet) {
    try {
      context.attempt(own -> credit(own, packet));
    } catch (SdkError refusal) {
      if (refusal.code().equals(ErrorCode.OUT_OF_GAS)) {
        throw refusal;
      }
      Transfers.refuse(context, packet, refusal);
    }
  }

  @Override
  public void acknowledged(Context context, Packet packet, ByteString acknowledgement) {
    Optional<String> error = Acknowledgements.errorIn(acknowledgement);
    TransferData data = TransferData.of(packet);
    if (error.isPresent()) {
      refund(context, packet, data);
      data.announce(context, PACKET_EVENT, "error", new Events.Unindexed(error.get()));
      hooks.ended(context, packet, TransferHooks.Fate.REFUSED);
    } else {
      data.announce(context, PACKET_EVENT, "success", "\1");
      hooks.ended(context, packet, TransferHooks.Fate.DELIVERED);
    }
  }

  @Override
  public void timedOut(Context context, Packet packet) {
    TransferData data = TransferData.of(packet);
    Coins coins = refund(context, packet, data);
    context.events().emit("timeout", "receiver", data.sender(), "refund_tokens", coins);
    hooks.ended(context, packet, TransferHooks.Fate.TIMED_OUT);
  }

  private void credit(Context context, Packet packet) {
    if (!Transfers.switches(context.state()).receives()) {
      throw TransferErrors.RECEIVE_DISABLED.because("");
    }
    TransferData data = TransferData.of(packet);
    boolean claimed = hooks.claims(data);
    Coins coins =
        new Custody(bank)
            .give(
                context,
                ChannelId.destinationOf(packet),
                data.denom().after(packet),
                data.amount(),
                claimed ? Transfers.ACCOUNT : receiver(context, data));
    if (claimed) {
      hooks.deliver(context, packet, data, coins);
    } else {
      new Transfers(bank).accept(context, packet);
    }
  }

  private static Address receiver(Context context, TransferData data) {
    Address receiver =
        ErrorCode.INVALID_ADDRESS.unlessValid("the receiver", () -> Address.parse(data.receiver()));
    Bank.requirePayable(context, receiver);
    return receiver;
  }

  @CanIgnoreReturnValue
  private Coins refund(Context context, Packet packet, TransferData data) {
    return new Custody(bank)
        .give(
            context,
            ChannelId.sourceOf(packet),
            data.denom(),
            data.amount(),
            Address.parse(data.sender()));
  }
}
