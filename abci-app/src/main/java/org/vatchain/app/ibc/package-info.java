/** Vats and other chains: calls that come with a transfer, and transfers that vats send. */
@NullMarked
package org.vatchain.app.ibc;

import org.jspecify.annotations.NullMarked;
