/** ABCI 2.0, as CometBFT 0.38 and later 0.x versions speak it, over a socket or gRPC. */
@NullMarked
package org.vatchain.app.abci;

import org.jspecify.annotations.NullMarked;
