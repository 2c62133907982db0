/** Validators chosen by stake: delegating, redelegating and unbonding. */
@NullMarked
package org.vatchain.modules.staking;

import org.jspecify.annotations.NullMarked;
