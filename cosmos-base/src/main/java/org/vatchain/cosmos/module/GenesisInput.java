package org.vatchain.cosmos.module;

import java.util.List;
import org.vatchain.proto.abci.ValidatorUpdate;

/**
 * What a chain starts from.
 *
 * @param validators those of CometBFT's part of the genesis, which it has checked
 */
public record GenesisInput(Fields appState, List<ValidatorUpdate> validators) {}
