package org.vatchain.kernel.rules;

import org.vatchain.kernel.state.KernelState;

/** The parts that all the other rules, and the services, are built on. They last for one block. */
public record Core(
    KernelState state,
    Ledger ledger,
    References references,
    Inputs inputs,
    Promises promises,
    VatPort port) {
  public static Core over(KernelState state, VatPort port) {
    Ledger ledger = new Ledger();
    References references = new References(state, ledger);
    Inputs inputs = new Inputs(state, ledger, references, port);
    return new Core(
        state, ledger, references, inputs, new Promises(state, ledger, references, inputs), port);
  }
}
