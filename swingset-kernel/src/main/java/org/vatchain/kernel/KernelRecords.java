package org.vatchain.kernel;

import java.util.SortedMap;
import java.util.TreeMap;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.store.KeyValues;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.protocol.VatId;

/** What a kernel's store says, read with no {@link Kernel}: opening one would tidy its files. */
public record KernelRecords(KeyValues store) {
  /** The last step that the kernel collected from a vat, and the vat's hash after it. */
  public record Collected(String name, long step, Hash hash) {}

  /** Recounts every reference. */
  public Audit audit() {
    return Audit.of(store);
  }

  /** Every living vat that has taken a step. */
  public SortedMap<VatId, Collected> vats() {

    SortedMap<VatId, Collected> vats = new TreeMap<>();
    for (VatState vat : new KernelState(store).allVats()) {
      if (vat.isAlive() && vat.collectedStep.get() > 0) {
        vats.put(
            vat.id,
            new Collected(vat.info.require().name(), vat.collectedStep.get(), vat.hash.require()));
      }
    }
    return vats;
  }
}
