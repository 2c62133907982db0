package org.vatchain.worker.protocol;

import org.vatchain.cdp.codec.Tag;

/** How a step of a vat ended. */
public sealed interface Outcome {
  Outcome DONE = new Done();

  /** The step counts, and the vat lives on. */
  @Tag(1)
  record Done() implements Outcome {}

  /** The step did nothing: its message or upgrade is rejected, and the vat lives on. */
  @Tag(2)
  record Undone(CapData reason) implements Outcome {}

  /** The vat ends. If it failed, none of the step's effects count. */
  @Tag(3)
  record Ended(boolean failed, CapData reason) implements Outcome {}
}
