/** Punishes the double signs that CometBFT has proven. */
@NullMarked
package org.vatchain.modules.evidence;

import org.jspecify.annotations.NullMarked;
