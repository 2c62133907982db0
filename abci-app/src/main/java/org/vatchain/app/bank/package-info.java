/** Balances. Coins are made at genesis, and afterwards only move. */
@NullMarked
package org.vatchain.app.bank;

import org.jspecify.annotations.NullMarked;
