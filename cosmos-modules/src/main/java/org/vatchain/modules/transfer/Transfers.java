package org.vatchain.modules.transfer;

import java.math.BigInteger;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.ibc.ChannelId;
import org.vatchain.modules.ibc.PacketTimeout;
import org.vatchain.modules.ibc.Packets;
import org.vatchain.proto.ibc.channel.Packet;

/** Sends coins to other chains, and answers the transfers that come from them. */
public record Transfers(Bank bank) {
  /** Of the module, its account and its port. */
  public static final String NAME = "transfer";

  /** Where vouchers are minted and burned. */
  public static final Address ACCOUNT = Address.ofModule(NAME);

  public static final StoreKey STORE = new StoreKey(NAME, 36);

  /** Whether coins may leave and arrive. Both may, until the authority says otherwise. */
  record Switches(boolean sends, boolean receives) {}

  static final Item<Switches> SWITCHES = Item.of(STORE, "params", Switches.class);

  /** A transfer that its sender has consented to. */
  public record Order(
      Address sender, String denom, BigInteger amount, String receiver, String memo) {}

  static Switches switches(StateView state) {
    return SWITCHES.find(state).orElse(new Switches(true, true));
  }

  /** If it refuses, the caller must undo what it has done so far. */
  public Packet send(Context context, String channel, Order order, PacketTimeout timeout) {
    if (!switches(context.state()).sends()) {
      throw TransferErrors.SEND_DISABLED.because("");
    }
    ChannelId source = new ChannelId(NAME, channel);
    TransferData data =
        new TransferData(
            Custody.traceOf(context.state(), order.denom()),
            order.amount(),
            order.sender().toString(),
            order.receiver(),
            order.memo());
    Packet packet = Packets.send(context, source, data.encode(), timeout);
    new Custody(bank).take(context, source, data.denom(), data.amount(), order.sender());
    data.announce(context, "ibc_transfer");
    return packet;
  }

  /** Says that a packet's coins have reached their receiver. */
  public void accept(Context context, Packet packet) {
    TransferData.of(packet).announce(context, TransferPort.PACKET_EVENT, "success", true);
    Packets.acknowledge(context, packet, Acknowledgements.SUCCESS);
  }

  /** Sends home the coins of a packet that a hook took, and has put back in {@link #ACCOUNT}. */
  public void sendBack(Context context, Packet packet, SdkError why) {
    TransferData data = TransferData.of(packet);
    new Custody(bank)
        .take(
            context,
            ChannelId.destinationOf(packet),
            data.denom().after(packet),
            data.amount(),
            ACCOUNT);
    refuse(context, packet, why);
  }

  static void refuse(Context context, Packet packet, SdkError why) {
    context.events().emit(TransferPort.PACKET_EVENT, "success", false, "error", why.log());
    Packets.acknowledge(context, packet, Acknowledgements.failure(why.code()));
  }
}
