/** Accounts: their numbers, keys and sequences. */
@NullMarked
package org.vatchain.app.auth;

import org.jspecify.annotations.NullMarked;
