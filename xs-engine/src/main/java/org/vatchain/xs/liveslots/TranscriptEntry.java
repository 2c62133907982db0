package org.vatchain.xs.liveslots;

import java.util.List;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.codec.Codec;

/**
 * One command to the engine, with all that is needed to repeat it without the vatstore, and to tell
 * whether the repeat went the same way.
 *
 * @param answers to the syscalls that return a value, in order
 * @param said a CRC-32C of every message from the vat, and of its reply
 */
record TranscriptEntry(
    Bytes command, long computronsMax, List<Bytes> answers, long said, long computrons) {
  static final Codec<TranscriptEntry> CODEC = Codec.of(TranscriptEntry.class);
}
