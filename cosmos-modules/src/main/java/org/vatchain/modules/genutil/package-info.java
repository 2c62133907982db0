/** Starts a staked chain from its validators' signed transactions. */
@NullMarked
package org.vatchain.modules.genutil;

import org.jspecify.annotations.NullMarked;
