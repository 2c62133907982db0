/** A running node, and the two engines that can drive it: CometBFT, and the dev chain's clock. */
@NullMarked
package org.vatchain.app.node;

import org.jspecify.annotations.NullMarked;
