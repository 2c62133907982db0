package org.vatchain.worker.protocol;

import java.util.List;
import org.vatchain.cdp.Cdp;

/** The place where a kernel's vats live, as CDPs. */
public interface Workers {
  /** Starts a runtime for a vat, which is empty if it is new. */
  Cdp<VatInput, VatOutput> open(VatId vat);

  /** Hints that an open vat will soon be busy. Does not wait. */
  void warm(VatId vat);

  /** Every vat that has state here. */
  List<VatId> list();

  /** Deletes all the state of a vat that is not open. */
  void delete(VatId vat);
}
