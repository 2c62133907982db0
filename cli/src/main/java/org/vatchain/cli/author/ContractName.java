package org.vatchain.cli.author;

import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.api.VatSpec;

/** A name that the chain will let a vat have. */
record ContractName(String text) {
  ContractName {
    VatSpec.checkName(text);
    if (text.equals("timer") || text.equals("vatAdmin")) {
      throw new BadInput("a vat cannot be named " + text + ", which is the system's");
    }
  }
}
