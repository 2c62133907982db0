package org.vatchain.worker.engine;

import java.util.ArrayList;
import java.util.List;
import org.vatchain.worker.passable.Smallcaps;

/** A passable in smallcaps, with its references as one vat names them. */
public record VatData(String body, List<Vref> slots) {
  public static VatData of(Object passable) {
    List<Vref> slots = new ArrayList<>();
    return new VatData(Smallcaps.encode(passable, Vref.class, slots), slots);
  }

  /** The passable. Data that is malformed or past a limit is {@link BadInput}. */
  public Object decode() {
    return Smallcaps.decode(body, slots);
  }
}
