package org.vatchain.worker.vat;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.store.StoreReader;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.VatInput;

/** What a vat's store says, for those who inspect it and run nothing. */
public final class VatRecords {
  /**
   * A step, as the vat's history has it.
   *
   * @param acts a digest of its sends and resolutions, or null if it was undone
   */
  public record Past(VatInput input, @Nullable Hash acts) {}

  public static final int HISTORY_TRACK = 2;

  private VatRecords() {}

  /** Nothing if the vat keeps no history, or has not got that far. */
  public static @Nullable Past past(StoreReader store, long step) {
    Bytes encoded = store.entry(HISTORY_TRACK, step);
    if (encoded == null) {
      return null;
    }
    History.Entry entry = History.Entry.CODEC.decode(encoded);
    return new Past(entry.input(), entry.acts());
  }

  public static boolean isInVatstore(Bytes key) {
    return key.startsWith(VatKeys.VATSTORE);
  }

  /** Names a key of the store as the vat's author would know it. */
  public static String describeKey(Bytes key) {
    if (isInVatstore(key)) {
      return "vatstore " + key.skip(1).text();
    } else if (key.startsWith(VatKeys.BY_KREF)) {
      return "c-list " + decoded(Kref.CODEC, key.skip(1));
    } else if (key.startsWith(VatKeys.BY_VREF)) {
      return "c-list " + key.skip(1).text();
    }
    return Map.of(
            VatKeys.INCARNATION, "incarnation",
            VatKeys.ENDED, "ended",
            VatKeys.NAMES, "c-list counters",
            VatKeys.SCHEDULE, "schedule")
        .getOrDefault(key, key.toString());
  }

  public static String describeValue(Bytes key, Bytes value) {
    if (isInVatstore(key)) {
      return value.text();
    } else if (key.startsWith(VatKeys.BY_KREF)) {
      return decoded(CList.Entry.CODEC, value);
    } else if (key.startsWith(VatKeys.BY_VREF)) {
      return decoded(Kref.CODEC, value);
    } else if (key.equals(VatKeys.SCHEDULE)) {
      return decoded(Schedule.CODEC, value);
    }
    return key.equals(VatKeys.INCARNATION) ? decoded(Incarnation.CODEC, value) : value.toString();
  }

  /** The bytes may be the very damage that is being looked for. */
  private static String decoded(Codec<?> codec, Bytes encoded) {
    try {
      return codec.decodeUntrusted(encoded).toString();
    } catch (BadInput damaged) {
      return encoded.toString();
    }
  }
}
