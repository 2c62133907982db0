/** The dev chain: a clock and a mempool in place of CometBFT, and a demo genesis. */
@NullMarked
package org.vatchain.node.dev;

import org.jspecify.annotations.NullMarked;
