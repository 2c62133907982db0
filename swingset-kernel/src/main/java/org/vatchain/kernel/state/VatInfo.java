package org.vatchain.kernel.state;

import org.jspecify.annotations.Nullable;
import org.vatchain.worker.protocol.Program;

/**
 * What a living vat is.
 *
 * @param named whether the host started it, so that its name is unique
 * @param chainAccess whether each incarnation finds {@code chain} among its parameters
 * @param survivesFaults whether it asked to outlive its faults, as every named vat does
 * @param meter the meter that pays for its steps
 */
public record VatInfo(
    String name,
    boolean named,
    boolean chainAccess,
    Program program,
    long incarnation,
    boolean critical,
    boolean survivesFaults,
    @Nullable Long meter) {
  public boolean outlivesFaults() {
    return named || survivesFaults;
  }

  public VatInfo survivingFaults() {
    return new VatInfo(name, named, chainAccess, program, incarnation, critical, true, meter);
  }

  public VatInfo notCritical() {
    return new VatInfo(
        name, named, chainAccess, program, incarnation, false, survivesFaults, meter);
  }

  public VatInfo running(Program newProgram, long newIncarnation) {
    return new VatInfo(
        name, named, chainAccess, newProgram, newIncarnation, critical, survivesFaults, meter);
  }
}
