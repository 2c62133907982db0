package org.vatchain.cosmos.tx;

import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.crypto.Address;

/** The context of one message. Each use of its state costs gas, if a transaction brought it. */
public final class MessageContext extends Context {
  private final Address signer;

  MessageContext(Scope scope, Work work, String id, Address signer) {
    super(scope, work, id);
    this.signer = signer;
  }

  /** The id of one of a transaction's own messages. */
  public static String idOf(Hash tx, int index) {
    return Text.hex(tx) + "/" + index;
  }

  /** The address that the message names, and that has consented to it. */
  public Address signer() {
    return signer;
  }
}
