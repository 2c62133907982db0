/** The objects that the kernel serves to vats: Agoric's vatAdmin API, and the chain. */
@NullMarked
package org.vatchain.kernel.services;

import org.jspecify.annotations.NullMarked;
