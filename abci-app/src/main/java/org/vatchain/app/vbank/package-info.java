/** The bank, as Agoric's vats see it. */
@NullMarked
package org.vatchain.app.vbank;

import org.jspecify.annotations.NullMarked;
