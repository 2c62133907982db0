/**
 * Runs XS, the JavaScript engine, as one child process per vat. This package moves bytes and counts
 * computrons; what the bytes mean is between liveslots and the caller.
 */
@NullMarked
package org.vatchain.xs.process;

import org.jspecify.annotations.NullMarked;
