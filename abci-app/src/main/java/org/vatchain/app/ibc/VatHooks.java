package org.vatchain.app.ibc;

import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.transfer.TransferData;
import org.vatchain.modules.transfer.TransferHooks;
import org.vatchain.modules.transfer.Transfers;
import org.vatchain.proto.ibc.channel.Packet;
import org.vatchain.proto.v1.MsgCall;

/** Joins transfers to vats. */
public record VatHooks(Vats vats) implements TransferHooks {
  /** What transfers need of the module that runs vats. */
  public interface Vats {
    Address addressOf(String name);

    /**
     * Queues a call under the context's id, with funds that it takes from {@code payer}. Its first
     * delivery is reported to {@link WaitingPackets}.
     */
    void call(Context context, MsgCall call, Address payer);
  }

  @Override
  public boolean claims(TransferData data) {
    return MemoCall.in(data).isPresent();
  }

  @Override
  public void deliver(Context context, Packet packet, TransferData data, Coins coins) {
    MsgCall call =
        MemoCall.in(data)
            .orElseThrow()
            .toMessage()
            .setSender(new ForeignAddress(packet.getDestinationChannel(), data.sender()).toString())
            .addAllFunds(coins.toProto())
            .build();
    if (!data.receiver().equals(call.getVat())
        && !data.receiver().equals(vats.addressOf(call.getVat()).toString())) {
      throw ErrorCode.INVALID_ADDRESS.because(
          "the receiver must be the name or the address of the vat that the memo calls");
    }
    vats.call(context, call, Transfers.ACCOUNT);
    WaitingPackets.add(context, packet);
  }

  @Override
  public void ended(Context context, Packet packet, Fate fate) {
    VatTransfers.end(context, packet, fate);
  }
}
