/** ICS-20: coins that travel to other chains, and vouchers for theirs. */
@NullMarked
package org.vatchain.modules.transfer;

import org.jspecify.annotations.NullMarked;
