package org.vatchain.worker.vat;

import org.vatchain.cdp.Bytes;

/**
 * The keys of a vat's store, by their first byte. All are hashed.
 *
 * <pre>
 * c          the {@link Incarnation}
 * e          present once the vat has ended
 * k KREF     the c-list entry of a kref
 * n          the c-list's name counters
 * r VREF     the kref of a vref
 * s          the {@link Schedule}
 * v KEY      the vatstore
 * </pre>
 */
final class VatKeys {
  static final Bytes INCARNATION = Bytes.of("c");
  static final Bytes ENDED = Bytes.of("e");
  static final Bytes BY_KREF = Bytes.of("k");
  static final Bytes NAMES = Bytes.of("n");
  static final Bytes BY_VREF = Bytes.of("r");
  static final Bytes SCHEDULE = Bytes.of("s");
  static final Bytes VATSTORE = Bytes.of("v");

  private VatKeys() {}
}
