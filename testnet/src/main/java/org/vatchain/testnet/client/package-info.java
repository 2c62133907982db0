/** A node's gRPC client: queries, signing, broadcasting and waiting for outcomes. */
@NullMarked
package org.vatchain.testnet.client;

import org.jspecify.annotations.NullMarked;
