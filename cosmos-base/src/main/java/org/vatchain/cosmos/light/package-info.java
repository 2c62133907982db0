/** Tendermint's light client, as CometBFT 0.38 has it. It reads no clock, disk or network. */
@NullMarked
package org.vatchain.cosmos.light;

import org.jspecify.annotations.NullMarked;
