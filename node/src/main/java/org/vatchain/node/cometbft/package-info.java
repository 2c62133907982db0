/** The CometBFT beside a node: installing, configuring and supervising it, and its RPC. */
@NullMarked
package org.vatchain.node.cometbft;

import org.jspecify.annotations.NullMarked;
