/** Makes, runs and loads a network of nodes on one machine. */
@NullMarked
package org.vatchain.testnet;

import org.jspecify.annotations.NullMarked;
