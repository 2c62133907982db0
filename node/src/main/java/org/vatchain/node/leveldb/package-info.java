/** The format of CometBFT's databases. */
@NullMarked
package org.vatchain.node.leveldb;

import org.jspecify.annotations.NullMarked;
