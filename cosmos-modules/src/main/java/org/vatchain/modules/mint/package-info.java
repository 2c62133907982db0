/** Makes new coins to reward stakers. */
@NullMarked
package org.vatchain.modules.mint;

import org.jspecify.annotations.NullMarked;
