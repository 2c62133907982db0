/** Cosmos transactions: signing, decoding, the checks before their messages, and running them. */
@NullMarked
package org.vatchain.app.tx;

import org.jspecify.annotations.NullMarked;
