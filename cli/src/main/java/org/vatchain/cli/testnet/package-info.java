/** {@code vatd testnet}. */
@NullMarked
package org.vatchain.cli.testnet;

import org.jspecify.annotations.NullMarked;
