/** The example contracts that {@code vatd dev} and a testnet start with. */
@NullMarked
package org.vatchain.examples;

import org.jspecify.annotations.NullMarked;
