/** The host's end of the bridge, through which Agoric's vats reach its modules. */
@NullMarked
package org.vatchain.app.bridge;

import org.jspecify.annotations.NullMarked;
