/**
 * Vats on another machine. {@link WorkerServer} is that machine's server and {@link RemoteSite} is
 * the node's view of it. Each thing that a node asks is a {@link Request}, which runs once, as a
 * task of the transaction protocol, over one gRPC stream.
 */
@NullMarked
package org.vatchain.remote.link;

import org.jspecify.annotations.NullMarked;
