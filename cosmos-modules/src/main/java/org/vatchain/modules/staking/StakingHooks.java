package org.vatchain.modules.staking;

import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.tx.Context;

/** How other modules follow the stake. Each call gets the validator as it then is. */
public interface StakingHooks {
  default void created(Context context, Candidate validator) {}

  default void bonded(Context context, Candidate validator) {}

  default void removed(Context context, Candidate validator) {}

  /** A delegation that is about to be made has no shares. */
  default void beforeChange(Context context, Candidate validator, Position.Held delegation) {}

  /** Not called for a delegation that has ended. */
  default void afterChange(Context context, Candidate validator, Position.Held delegation) {}

  default void beforeSlash(Context context, Candidate validator, Dec fraction) {}
}
