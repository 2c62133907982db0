/** CometBFT's RPC, as the dev chain serves it. */
@NullMarked
package org.vatchain.node.rpc;

import org.jspecify.annotations.NullMarked;
