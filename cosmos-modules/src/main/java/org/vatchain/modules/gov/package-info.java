/** Proposals, which the stake votes on. */
@NullMarked
package org.vatchain.modules.gov;

import org.jspecify.annotations.NullMarked;
