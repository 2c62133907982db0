package org.vatchain.worker.protocol;

import java.util.List;

/** The place where a kernel's vats live, as CDPs. */
public interface Workers extends AutoCloseable {
  /** Starts a runtime for a vat, which is empty if it is new. */
  StoredVat open(VatId vat);

  /** Every vat that has state here. */
  List<VatId> list();

  /** Deletes all the state of a vat that is not open. */
  void delete(VatId vat);

  /**
   * Runs a trial beside the vat, which need not be open. Any thread may call this. It does not wait
   * for a machine that cannot be reached.
   */
  List<Trial.Output> runOnCopy(Trial trial);

  /** How many machines run the vats. */
  default int machines() {
    return 1;
  }

  /** The vats that are due to move to another machine. */
  default List<VatId> leaving() {
    return List.of();
  }

  /** Moves one of those, which must not be open. */
  default void move(VatId vat) {}

  /** Ends every copy, and any wait for another machine. Any thread may call this. */
  @Override
  void close();
}
