/** Cosmos transactions: signing, decoding, the checks before their messages, and running them. */
@NullMarked
package org.vatchain.cosmos.tx;

import org.jspecify.annotations.NullMarked;
