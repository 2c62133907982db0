/** Addresses and secp256k1 keys, as the Cosmos SDK defines them. */
@NullMarked
package org.vatchain.cosmos.crypto;

import org.jspecify.annotations.NullMarked;
