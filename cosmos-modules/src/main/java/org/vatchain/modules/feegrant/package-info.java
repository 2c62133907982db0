/** Lets one account pay another's fees. */
@NullMarked
package org.vatchain.modules.feegrant;

import org.jspecify.annotations.NullMarked;
