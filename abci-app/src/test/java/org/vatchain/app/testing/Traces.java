package org.vatchain.app.testing;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.List;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.Span;
import org.vatchain.kernel.api.BlockTrace;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Effect;
import org.vatchain.worker.protocol.Outcome;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;

/** Writes traces of shapes and sizes that a test's vats would take long to make. */
public final class Traces {
  public static final long STEP_MICROS = 7;

  private final Multiset<Integer> steps = HashMultiset.create();

  /** The next step of a vat, which runs after every step before it. */
  public BlockTrace.Step step(int vat, Delivery delivery, Effect... effects) {
    return step(vat, delivery, Outcome.DONE, effects);
  }

  public BlockTrace.Step step(int vat, Delivery delivery, Outcome outcome, Effect... effects) {
    steps.add(vat);
    return new BlockTrace.Step(
        new VatId(vat),
        "vat " + vat,
        steps.count(vat),
        false,
        new VatInput(0, 1, delivery),
        new VatOutput(List.of(), List.of(effects), List.of(), outcome, 1, List.of()),
        Hash.ZERO,
        new Span(10L * steps.size(), STEP_MICROS),
        null);
  }
}
