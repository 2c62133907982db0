/** A node's gRPC client: queries, signing, broadcasting and waiting for outcomes. */
@NullMarked
package org.vatchain.client.grpc;

import org.jspecify.annotations.NullMarked;
