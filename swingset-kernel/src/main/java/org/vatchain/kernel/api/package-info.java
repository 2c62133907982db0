/** What the host and the kernel say to each other: a block of actions in, reports out. */
@NullMarked
package org.vatchain.kernel.api;

import org.jspecify.annotations.NullMarked;
