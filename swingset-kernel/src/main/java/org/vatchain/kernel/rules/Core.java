package org.vatchain.kernel.rules;

import org.vatchain.kernel.state.KernelState;

/** The parts that all the other rules, and the services, are built on. They last for one block. */
public record Core(
    KernelState state,
    Ledger ledger,
    References references,
    BillingAccounts accounts,
    Inputs inputs,
    Promises promises,
    VatPort port) {
  public static Core over(KernelState state, VatPort port) {
    Ledger ledger = new Ledger();
    BillingAccounts accounts = new BillingAccounts(state, ledger);
    References references = new References(state, ledger, accounts);
    Postage postage = new Postage(state, accounts);
    Inputs inputs = new Inputs(state, ledger, references, postage);
    Promises promises = new Promises(state, ledger, references, inputs, postage);
    return new Core(state, ledger, references, accounts, inputs, promises, port);
  }
}
