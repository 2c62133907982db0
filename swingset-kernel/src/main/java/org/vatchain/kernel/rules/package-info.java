/**
 * What the kernel decides: routing, promises, garbage, scheduling and the lives of vats. It depends
 * on consensus state alone, and knows nothing of disks, threads or clocks.
 */
@NullMarked
package org.vatchain.kernel.rules;

import org.jspecify.annotations.NullMarked;
