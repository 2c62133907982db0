/** What Agoric's stack needs of the host: its genesis, smart wallets, core evals and storage. */
@NullMarked
package org.vatchain.app.agoric;

import org.jspecify.annotations.NullMarked;
