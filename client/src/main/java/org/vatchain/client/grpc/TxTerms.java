package org.vatchain.client.grpc;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.GasPrices;
import org.vatchain.cosmos.crypto.Address;

/**
 * What a sender chooses about a transaction, besides its message.
 *
 * @param chainId if absent, the node's
 * @param gas if absent, what a simulation used, times {@code gasAdjustment}
 * @param gasPrices if absent, the node's minimum
 * @param fee if absent, the gas at its price, or the chain's fee for vat work if that is more
 * @param feeGranter who pays the fee in the signer's place
 * @param patience how long to wait for a block, and then again for an outcome
 */
public record TxTerms(
    @Nullable String chainId,
    @Nullable Long gas,
    double gasAdjustment,
    @Nullable GasPrices gasPrices,
    @Nullable Coins fee,
    @Nullable Address feeGranter,
    String memo,
    Duration patience) {
  public static final TxTerms AUTOMATIC =
      new TxTerms(null, null, 1.3, null, null, null, "", Duration.ofMinutes(1));

  public TxTerms withGas(long limit) {
    return new TxTerms(chainId, limit, gasAdjustment, gasPrices, fee, feeGranter, memo, patience);
  }
}
