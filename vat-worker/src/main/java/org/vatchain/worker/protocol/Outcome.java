package org.vatchain.worker.protocol;

import org.vatchain.cdp.codec.Tag;

/** How a step of a vat ended. */
public sealed interface Outcome {
  Outcome DONE = new Done();

  /** Whether the step's effects count. */
  boolean counts();

  /** The step counts, and the vat lives on. */
  @Tag(1)
  record Done() implements Outcome {
    @Override
    public boolean counts() {
      return true;
    }
  }

  /** The step did nothing: its message or upgrade is rejected, and the vat lives on. */
  @Tag(2)
  record Undone(CapData reason) implements Outcome {
    @Override
    public boolean counts() {
      return false;
    }
  }

  /** The vat ends. If it failed, none of the step's effects count. */
  @Tag(3)
  record Ended(boolean failed, CapData reason) implements Outcome {
    @Override
    public boolean counts() {
      return !failed;
    }
  }

  /** The step passed a limit, and did nothing. The kernel decides whether the vat lives on. */
  @Tag(4)
  record Faulted(CapData reason) implements Outcome {
    @Override
    public boolean counts() {
      return false;
    }
  }
}
