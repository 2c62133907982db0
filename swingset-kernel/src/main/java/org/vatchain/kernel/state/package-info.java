/** The kernel's tables, typed, over its hashed store. {@code KernelState} lists the keys. */
@NullMarked
package org.vatchain.kernel.state;

import org.jspecify.annotations.NullMarked;
