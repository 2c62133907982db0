package org.vatchain.app.tx;

import org.vatchain.app.coins.GasPrices;
import org.vatchain.app.sdk.BlockTime;

/**
 * What running a transaction depends on, besides the state.
 *
 * @param block the one that it is in or, outside a block, the earliest that it could be in
 * @param minimumGasPrices this node's, which only the mempool applies
 */
public record TxEnvironment(
    Mode mode, BlockTime block, GasPrices minimumGasPrices, Signatures signatures) {}
