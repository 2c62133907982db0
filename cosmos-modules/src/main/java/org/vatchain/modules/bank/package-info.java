/** Balances. Coins are made at genesis, and afterwards only move. */
@NullMarked
package org.vatchain.modules.bank;

import org.jspecify.annotations.NullMarked;
