package org.vatchain.cosmos.tx;

import org.vatchain.cosmos.coins.GasPrices;

/**
 * Why a transaction is run, and on what terms.
 *
 * @param minimumGasPrices this node's, which only the mempool applies
 */
public record TxEnvironment(Mode mode, GasPrices minimumGasPrices) {
  public static final TxEnvironment IN_A_BLOCK = new TxEnvironment(Mode.DELIVER, GasPrices.FREE);
}
