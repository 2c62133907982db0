package org.vatchain.app.release;

import org.vatchain.app.swingset.KernelPort;
import org.vatchain.modules.auth.Accounts;
import org.vatchain.modules.auth.Signatures;
import org.vatchain.modules.authority.Authority;
import org.vatchain.modules.bank.Bank;

/** The parts of modules that other modules use. Each module takes those that it needs. */
public record Keepers(
    Accounts accounts, Signatures signatures, Bank bank, Authority authority, KernelPort kernel) {
  public static Keepers over(KernelPort kernel) {
    Accounts accounts = new Accounts();
    return new Keepers(
        accounts, new Signatures(accounts), new Bank(accounts), new Authority(), kernel);
  }
}
