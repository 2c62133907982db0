/** The timer: a system vat in Java with Agoric's timer API, on block time in whole seconds. */
@NullMarked
package org.vatchain.kernel.timer;

import org.jspecify.annotations.NullMarked;
