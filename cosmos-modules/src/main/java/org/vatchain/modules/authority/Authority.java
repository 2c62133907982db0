package org.vatchain.modules.authority;

import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.MessageContext;

/** The one address that governs the chain. */
public final class Authority {
  public static final String GENESIS_KEY = "authority";

  /** The authority of a chain that proposals govern. */
  public static final Address GOV = Address.ofModule("gov");

  static final Item<Address> ADDRESS = Item.of(ChainState.STORE, "authority", Address.class);

  public Address address(StateView state) {
    return ADDRESS.get(state);
  }

  public void handTo(State state, Address next) {
    ADDRESS.set(state, next);
  }

  public boolean hasSigned(MessageContext context) {
    return address(context.state()).equals(context.signer());
  }

  /** Refuses anyone else, who may not do the {@code deed}, such as "change the parameters". */
  public void require(MessageContext context, String deed) {
    if (!hasSigned(context)) {
      Address holder = address(context.state());
      throw ErrorCode.UNAUTHORIZED.because(
          "only the authority, " + holder + ", may " + deed + advice(holder));
    }
  }

  /** For the end of a refusal. Gov's address does not show that no key has it. */
  static String advice(Address holder) {
    return holder.equals(GOV) ? "; that is gov, so make a proposal" : "";
  }
}
