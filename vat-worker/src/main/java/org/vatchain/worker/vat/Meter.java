package org.vatchain.worker.vat;

import org.vatchain.worker.engine.VatFault;

/**
 * The cost of one step, and its limits. The engine counts what vat code computes; this adds what
 * the node does on the vat's behalf, so that every block is bounded whatever the engine.
 */
final class Meter {
  private static final long COMPUTRONS_PER_STEP = 2_000;
  private static final long COMPUTRONS_PER_SYSCALL = 500;

  /** What one step may write to its vatstore and send to the kernel, which is held in memory. */
  private static final long WRITTEN_BYTES_MAX = 32 << 20;

  /** Only keeps a fault in the engine from hanging a node. */
  private static final long UNASKED_COMPUTRONS_MAX = 100_000_000_000L;

  private long computronsMax;
  private long computrons = COMPUTRONS_PER_STEP;
  private long writtenBytes;
  private boolean limited = true;

  Meter(long computronsMax) {
    this.computronsMax = computronsMax;
  }

  long computrons() {
    return computrons;
  }

  long computronsMax() {
    return limited ? computronsMax : UNASKED_COMPUTRONS_MAX;
  }

  /** Adds work that has been done already, or that a limit of its own has bounded. */
  void charge(long spent) {
    computrons += spent;
  }

  void chargeRead(long bytes) {
    computrons += COMPUTRONS_PER_SYSCALL + bytes;
    if (limited && computrons > computronsMax) {
      throw new VatFault("the delivery exceeded its limit of " + computronsMax + " computrons");
    }
  }

  void chargeWrite(long bytes) {
    chargeRead(bytes);
    writtenBytes += bytes;
    if (limited && writtenBytes > WRITTEN_BYTES_MAX) {
      throw new VatFault("the delivery wrote more than " + WRITTEN_BYTES_MAX + " bytes");
    }
  }

  /** Runs work that the vat did not ask for, which is charged but must not fault it. */
  void withoutLimit(Runnable work) {
    long before = computrons;
    limited = false;
    work.run();
    limited = true;
    computronsMax += computrons - before;
  }
}
