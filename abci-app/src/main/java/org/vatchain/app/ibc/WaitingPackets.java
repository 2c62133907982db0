package org.vatchain.app.ibc;

import java.util.Optional;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.transfer.Transfers;
import org.vatchain.proto.ibc.channel.Packet;

/**
 * The packets whose calls have not had their first delivery. That decides whose a call's coins are,
 * and so what the acknowledgement says.
 */
public record WaitingPackets(Bank bank) {
  /** By the id of the call. */
  private static final StoreMap<Packet> BY_CALL =
      StoreMap.ofProto(Transfers.STORE, "vat/waiting/", Packet.getDefaultInstance());

  static void add(Context context, Packet packet) {
    BY_CALL.put(context.state(), Bytes.of(context.id()), packet);
  }

  /** A vat has taken a call's coins, which came from {@code payer}. */
  public void taken(Context context, String callId, Address payer) {
    remove(context, callId, payer).ifPresent(packet -> new Transfers(bank).accept(context, packet));
  }

  /** A call was rejected, and its coins are back with {@code payer}. */
  public void rejected(Context context, String callId, Address payer, String reason) {
    remove(context, callId, payer)
        .ifPresent(
            packet ->
                new Transfers(bank)
                    .sendBack(
                        context,
                        packet,
                        ErrorCode.INVALID_REQUEST.because("the call was rejected: " + reason)));
  }

  private static Optional<Packet> remove(Context context, String callId, Address payer) {
    if (!payer.equals(Transfers.ACCOUNT)) {
      return Optional.empty();
    }
    Packet packet = BY_CALL.get(context.state(), Bytes.of(callId));
    BY_CALL.remove(context.state(), Bytes.of(callId));
    return Optional.of(packet);
  }
}
