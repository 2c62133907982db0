/** Amounts of money, and prices of gas. */
@NullMarked
package org.vatchain.app.coins;

import org.jspecify.annotations.NullMarked;
