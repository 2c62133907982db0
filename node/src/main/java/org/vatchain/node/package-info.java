/** A running node, with CometBFT or as the dev chain. */
@NullMarked
package org.vatchain.node;

import org.jspecify.annotations.NullMarked;
