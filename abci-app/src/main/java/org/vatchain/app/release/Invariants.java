package org.vatchain.app.release;

import java.util.List;
import java.util.stream.Stream;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.modules.bank.SupplyCheck;
import org.vatchain.modules.distribution.RewardsCheck;
import org.vatchain.modules.staking.StakingCheck;

/** What must hold of the coins after every block. It reads every balance and delegation. */
public final class Invariants {
  private Invariants() {}

  public static List<String> faults(StateView state) {
    return Stream.of(
            SupplyCheck.faults(state), StakingCheck.faults(state), RewardsCheck.faults(state))
        .flatMap(List::stream)
        .toList();
  }
}
