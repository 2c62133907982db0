/** The JavaScript worker versions: Agoric's liveslots on XS, with its transcript. */
@NullMarked
package org.vatchain.xs.liveslots;

import org.jspecify.annotations.NullMarked;
