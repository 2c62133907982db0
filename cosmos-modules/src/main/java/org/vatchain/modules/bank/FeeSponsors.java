package org.vatchain.modules.bank;

import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.Transaction;

/** Who has agreed to pay whose fees. */
public interface FeeSponsors {
  /** Counts a fee against what {@code granter} allows the transaction's payer, or refuses. */
  void spend(Context context, Address granter, Transaction.Decoded tx, Coins fee);
}
