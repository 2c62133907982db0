/** The kernel as a CDP: its threads, its vats' runtimes and its commit protocol. */
@NullMarked
package org.vatchain.kernel;

import org.jspecify.annotations.NullMarked;
