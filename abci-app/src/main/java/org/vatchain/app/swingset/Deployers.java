package org.vatchain.app.swingset;

import org.vatchain.app.bridge.Bridge;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.modules.authority.Authority;

/** Who may bring code to the chain. */
record Deployers(Authority authority) {
  /** Agoric's clients expect that anyone may, since a bundle does nothing until it is started. */
  void requireInstaller(MessageContext context) {
    if (!Bridge.isOpen(context.state())) {
      require(context, "install a bundle");
    }
  }

  void require(MessageContext context, String deed) {
    SwingsetParams params = SwingsetParams.CURRENT.get(context.state());
    if (!params.anyoneMayDeploy() && !params.deployers().contains(context.signer())) {
      authority.require(context, params.deployers().isEmpty() ? deed : deed + ", or name who may");
    }
  }
}
