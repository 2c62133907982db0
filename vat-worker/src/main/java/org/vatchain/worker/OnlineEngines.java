package org.vatchain.worker;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.vatchain.worker.protocol.VatId;

/** The engines that are loaded, and which of them are beyond the limits. Thread-safe. */
final class OnlineEngines {
  private final int countMax;
  private final long bytesMax;

  /** The longest unused first. */
  private final Map<VatId, Long> bytesByVat = new LinkedHashMap<>();

  private long bytes;

  OnlineEngines(int countMax, long bytesMax) {
    this.countMax = countMax;
    this.bytesMax = bytesMax;
  }

  /** Notes a use, and returns the vats to evict. The vat itself stays, whatever its size. */
  synchronized List<VatId> used(VatId vat, long engineBytes) {
    remove(vat);
    bytesByVat.put(vat, engineBytes);
    bytes += engineBytes;
    List<VatId> oldest = new ArrayList<>(0);
    long bytesLeft = bytes;
    for (Map.Entry<VatId, Long> engine : bytesByVat.entrySet()) {
      boolean fits = bytesByVat.size() - oldest.size() <= countMax && bytesLeft <= bytesMax;
      if (fits || engine.getKey().equals(vat)) {
        break;
      }
      oldest.add(engine.getKey());
      bytesLeft -= engine.getValue();
    }
    return oldest;
  }

  /** Says whether the vat was online. */
  @CanIgnoreReturnValue
  synchronized boolean remove(VatId vat) {
    Long former = bytesByVat.remove(vat);
    bytes -= former == null ? 0 : former;
    return former != null;
  }

  /** Whether they hold too much, and evicting one would help. */
  synchronized boolean areOverdrawn() {
    return bytes > bytesMax && bytesByVat.size() > 1;
  }
}
