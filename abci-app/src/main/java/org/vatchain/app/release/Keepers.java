package org.vatchain.app.release;

import java.util.List;
import java.util.function.Function;
import org.vatchain.app.bridge.Bridge;
import org.vatchain.app.swingset.KernelPort;
import org.vatchain.cdp.Bytes;
import org.vatchain.modules.auth.Accounts;
import org.vatchain.modules.auth.Signatures;
import org.vatchain.modules.authority.Authority;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.distribution.Distribution;
import org.vatchain.modules.gov.ClosingStakes;
import org.vatchain.modules.slashing.Attendance;
import org.vatchain.modules.staking.Roster;
import org.vatchain.modules.staking.Staking;
import org.vatchain.modules.upgrade.UpgradeModule;

/** The parts of modules, and of the node, that modules use. Each takes those that it needs. */
public record Keepers(
    Accounts accounts,
    Signatures signatures,
    Bank bank,
    Authority authority,
    Bridge bridge,
    UpgradeModule.Self self,
    KernelPort kernel,
    Function<Bytes, String> genesisNames) {
  public Distribution distribution() {
    return new Distribution(bank);
  }

  public Staking staking() {
    return new Staking(bank, List.of(distribution(), Attendance.HOOKS, new ClosingStakes()));
  }

  public Roster roster() {
    return new Roster(genesisNames);
  }

  public static Keepers of(
      UpgradeModule.Self self, KernelPort kernel, Function<Bytes, String> genesisNames) {
    Accounts accounts = new Accounts();
    return new Keepers(
        accounts,
        new Signatures(accounts),
        new Bank(accounts),
        new Authority(),
        new Bridge(),
        self,
        kernel,
        genesisNames);
  }
}
