/** The seam between a vat's worker and the engine that runs its code. All of it is in vrefs. */
@NullMarked
package org.vatchain.worker.engine;

import org.jspecify.annotations.NullMarked;
