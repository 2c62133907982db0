package org.vatchain.kernel.state;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.worker.protocol.VatId;

/**
 * An object that some vat has exported.
 *
 * @param owner null once it is retired or abandoned
 * @param dropped whether the owner knows that nobody can reach it
 * @param count the vats, queued items and resolutions that can reach it
 * @param importers the vats that can at least recognize it
 */
public record KernelObject(
    @Nullable VatId owner, boolean dropped, long count, List<VatId> importers) {
  public KernelObject withCount(long newCount) {
    return new KernelObject(owner, dropped, newCount, importers);
  }

  public KernelObject withOwner(@Nullable VatId newOwner, boolean isDropped) {
    return new KernelObject(newOwner, isDropped, count, importers);
  }

  public KernelObject withImporter(VatId vat, boolean imports) {
    List<VatId> changed = new ArrayList<>(importers);
    changed.remove(vat);
    if (imports) {
      changed.add(vat);
    }
    return new KernelObject(owner, dropped, count, changed);
  }
}
