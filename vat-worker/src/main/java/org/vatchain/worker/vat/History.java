package org.vatchain.worker.vat;

import com.google.common.collect.Iterators;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.codec.Encoder;
import org.vatchain.cdp.store.HashedStore;
import org.vatchain.worker.protocol.Effect;
import org.vatchain.worker.protocol.Outcome;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;

/**
 * The hashed track of every input since a vat's creation, across upgrades. A vat that keeps no
 * history keeps the running hash alone.
 */
final class History {
  /**
   * One step.
   *
   * @param acts a digest of the step's sends and resolutions, or null if the step was undone
   */
  record Entry(long step, VatInput input, @Nullable Hash acts) {
    static final Codec<Entry> CODEC = Codec.of(Entry.class);
  }

  /** A replay could not use more, since one step must hold all that it rebuilds. */
  static final long BYTES_MAX = 64 << 20;

  private static final int TRACK = VatRecords.HISTORY_TRACK;
  private static final Codec<Effect> EFFECT = Codec.of(Effect.class);

  private final HashedStore store;

  History(HashedStore store) {
    this.store = store;
  }

  /** Digests what other vats have acted on, and so what replayed code must repeat. */
  static Hash digest(List<Effect> effects) {
    Encoder acts = new Encoder();
    for (Effect effect : effects) {
      if (!(effect instanceof Effect.Subscribe)) {
        EFFECT.write(acts, effect);
      }
    }
    return Hash.tagged("vatchain/acts/1", acts.toBytes().array());
  }

  void record(long step, VatInput input, VatOutput output) {
    boolean undone =
        output.outcome() instanceof Outcome.Undone || output.outcome() instanceof Outcome.Faulted;
    Hash acts = undone ? null : digest(output.effects());
    store.append(TRACK, Entry.CODEC.encode(new Entry(step, input, acts)));
  }

  void forget() {
    store.forget(TRACK);
  }

  long bytes() {
    return store.track(TRACK).journalBytes();
  }

  Iterator<Entry> entries() {
    return Iterators.transform(store.entries(TRACK), Entry.CODEC::decode);
  }
}
