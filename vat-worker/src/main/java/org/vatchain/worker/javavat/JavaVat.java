package org.vatchain.worker.javavat;

/**
 * A vat written in Java, found by {@link java.util.ServiceLoader}.
 *
 * <p>It is trusted like the node itself. It must keep all of its state in {@link Vat#table tables},
 * and must not use clocks, threads, files, randomness or the iteration order of a hash map.
 */
public interface JavaVat {
  /** The name by which a genesis or a deployment asks for this code. */
  String name();

  /** Runs when the vat is created, and after each upgrade. Returns the root object. */
  Remotable start(Vat vat, Parameters parameters);
}
