/** Amounts of money, and prices of gas. */
@NullMarked
package org.vatchain.cosmos.coins;

import org.jspecify.annotations.NullMarked;
