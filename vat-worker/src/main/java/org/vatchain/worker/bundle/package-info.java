/** Contract code in Agoric's bundle format: making it from sources, and checking it. */
@NullMarked
package org.vatchain.worker.bundle;

import org.jspecify.annotations.NullMarked;
