package org.vatchain.cosmos.tx;

import org.vatchain.cosmos.coins.GasPrices;

/**
 * Why a transaction is run, and on what terms.
 *
 * @param minimumGasPrices this node's, which only the mempool applies
 * @param simulationGasMax the limit of a simulation, which ignores the transaction's own
 */
public record TxEnvironment(Mode mode, GasPrices minimumGasPrices, long simulationGasMax) {
  public static final TxEnvironment IN_A_BLOCK = new TxEnvironment(Mode.DELIVER, GasPrices.FREE, 0);

  public static TxEnvironment ofMempool(boolean again, GasPrices minimumGasPrices) {
    return new TxEnvironment(again ? Mode.RECHECK : Mode.CHECK, minimumGasPrices, 0);
  }

  public static TxEnvironment ofSimulation(long gasMax) {
    return new TxEnvironment(Mode.SIMULATE, GasPrices.FREE, gasMax);
  }
}
