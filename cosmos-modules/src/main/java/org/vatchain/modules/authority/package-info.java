/** Governance by one address, and the validators that it chooses. */
@NullMarked
package org.vatchain.modules.authority;

import org.jspecify.annotations.NullMarked;
