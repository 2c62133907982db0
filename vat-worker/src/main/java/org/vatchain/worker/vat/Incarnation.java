package org.vatchain.worker.vat;

import org.vatchain.cdp.codec.Codec;
import org.vatchain.worker.protocol.Program;

/**
 * What a vat runs now.
 *
 * @param number how many times it has been upgraded on its durable state
 */
record Incarnation(long number, Program program, boolean keepsHistory) {
  static final Codec<Incarnation> CODEC = Codec.of(Incarnation.class);
}
