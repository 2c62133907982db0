package org.vatchain.modules.transfer;

import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.proto.ibc.channel.Packet;

/** What acts on transfers' memos, and follows the transfers that it sent. */
public interface TransferHooks {
  /** How a transfer from this chain ended. Unless it was delivered, its coins are back. */
  enum Fate {
    DELIVERED,
    REFUSED,
    TIMED_OUT
  }

  /** Whether the coins of a transfer to this chain are for {@link #deliver}. */
  boolean claims(TransferData data);

  /**
   * Takes coins from {@link Transfers#ACCOUNT}. Unless it refuses them, it owes one {@link
   * Transfers#accept} or {@link Transfers#sendBack}.
   */
  void deliver(Context context, Packet packet, TransferData data, Coins coins);

  void ended(Context context, Packet packet, Fate fate);
}
