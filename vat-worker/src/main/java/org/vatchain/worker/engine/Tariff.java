package org.vatchain.worker.engine;

/**
 * What a worker version charges for the node's work on a vat's behalf, in computrons, and how much
 * of it one step may cause. The engine counts what the vat's own code computes.
 *
 * @param writtenBytesMax to the vatstore and to the kernel, all of which is held in memory
 * @param unaskedMax limits work that the vat did not ask for, only so that no engine hangs a node
 */
public record Tariff(
    long perStep,
    long perSyscall,
    long snapshotBytesPerComputron,
    long writtenBytesMax,
    long unaskedMax) {

  /** That of the first worker versions, which later ones keep until they have a reason not to. */
  public static final Tariff FIRST = new Tariff(2_000, 500, 2, 32 << 20, 100_000_000_000L);
}
