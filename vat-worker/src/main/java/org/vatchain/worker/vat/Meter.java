package org.vatchain.worker.vat;

import org.vatchain.cdp.StepProgress;
import org.vatchain.worker.engine.Tariff;
import org.vatchain.worker.engine.VatFault;

/**
 * The cost of one step, and its limits. The engine counts what vat code computes; this adds what
 * the node does on the vat's behalf, so that every block is bounded whatever the engine.
 */
final class Meter {
  private final Tariff tariff;
  private long computronsMax;
  private long computrons;
  private long writtenBytes;
  private boolean limited = true;

  Meter(Tariff tariff, long computronsMax) {
    this.tariff = tariff;
    this.computrons = tariff.perStep();
    this.computronsMax = computronsMax;
  }

  long computrons() {
    return computrons;
  }

  long computronsMax() {
    return limited ? computronsMax : tariff.unaskedMax();
  }

  /** Adds work that has been done already, or that a limit of its own has bounded. */
  void charge(long spent) {
    computrons += spent;
    StepProgress.reach(computrons);
  }

  void chargeRead(long bytes) {
    charge(tariff.perSyscall() + bytes);
    if (limited && computrons > computronsMax) {
      throw VatFault.overLimit(computronsMax);
    }
  }

  void chargeWrite(long bytes) {
    chargeRead(bytes);
    writtenBytes += bytes;
    if (limited && writtenBytes > tariff.writtenBytesMax()) {
      throw new VatFault("the delivery wrote more than " + tariff.writtenBytesMax() + " bytes");
    }
  }

  /** Runs work that the vat did not ask for, which is charged but must not fault it. */
  void withoutLimit(Runnable work) {
    long before = computrons;
    limited = false;
    try {
      work.run();
    } finally {
      limited = true;
      computronsMax += computrons - before;
    }
  }
}
