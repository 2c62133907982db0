/** What a chain starts from: the app_state of genesis.json, and the chain's parameters. */
@NullMarked
package org.vatchain.app.genesis;

import org.jspecify.annotations.NullMarked;
