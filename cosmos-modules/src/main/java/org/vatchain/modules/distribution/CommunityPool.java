package org.vatchain.modules.distribution;

import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.tx.Context;

/** The coins that only the authority can spend. */
public interface CommunityPool {
  void fund(Context context, Address from, Coins coins);
}
