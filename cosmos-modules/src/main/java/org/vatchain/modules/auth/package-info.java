/** Accounts: their numbers, keys and sequences. */
@NullMarked
package org.vatchain.modules.auth;

import org.jspecify.annotations.NullMarked;
