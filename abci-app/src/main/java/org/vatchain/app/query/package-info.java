/** Queries: each is written once, and served over ABCI, gRPC and REST. */
@NullMarked
package org.vatchain.app.query;

import org.jspecify.annotations.NullMarked;
