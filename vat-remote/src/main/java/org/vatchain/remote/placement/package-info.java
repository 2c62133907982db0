/**
 * Which machine each vat is on, and moving it to another. All of this is local policy, and changes
 * no hash.
 */
@NullMarked
package org.vatchain.remote.placement;

import org.jspecify.annotations.NullMarked;
