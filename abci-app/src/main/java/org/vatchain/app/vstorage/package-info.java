/** The tree of data that vats publish, in Agoric's layout. */
@NullMarked
package org.vatchain.app.vstorage;

import org.jspecify.annotations.NullMarked;
