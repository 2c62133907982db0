/** Jails validators that miss too many blocks, and lets them return. */
@NullMarked
package org.vatchain.modules.slashing;

import org.jspecify.annotations.NullMarked;
