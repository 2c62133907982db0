package org.vatchain.cli.author;

import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.worker.protocol.VatId;

/** A name that the chain will let a vat have. */
record ContractName(String text) {
  ContractName {
    // A spec checks the name that it is given.
    VatSpec unused = new VatSpec(text, new Code.JavaScript(text), "{}", true, false, true);
    if (VatId.parse(text).isPresent()) {
      throw new BadInput("a vat cannot be named " + text + ", which reads as a vat's id");
    } else if (text.equals("timer") || text.equals("vatAdmin")) {
      throw new BadInput("a vat cannot be named " + text + ", which is the system's");
    }
  }
}
