/** Contract code in Agoric's bundle format, and the checks that it must pass. */
@NullMarked
package org.vatchain.worker.bundle;

import org.jspecify.annotations.NullMarked;
