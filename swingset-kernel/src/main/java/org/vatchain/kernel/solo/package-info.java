/** Runs vats on the real kernel and stores, with no chain around them. */
@NullMarked
package org.vatchain.kernel.solo;

import org.jspecify.annotations.NullMarked;
