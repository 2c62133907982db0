/** The host's state: named key-value stores, versioned by height, under one Merkle root. */
@NullMarked
package org.vatchain.cosmos.store;

import org.jspecify.annotations.NullMarked;
