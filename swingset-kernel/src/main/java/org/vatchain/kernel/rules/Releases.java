package org.vatchain.kernel.rules;

import java.util.ArrayList;
import java.util.List;
import org.vatchain.kernel.state.KernelObject;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Kref.ObjectRef;

/** Tells vats of the objects that others have let go of. */
record Releases(Core core) {
  /** Holds a place in the queue. What to release is decided on entering the window. */
  static final Delivery TO_COME = new Delivery.Release(0, List.of(), List.of(), List.of());

  private static final int OBJECTS_MAX = 500;

  void queueAll() {
    core.references().takeSuspectingVats().forEach(id -> queue(core.state().vat(id)));
  }

  /** Reads the counts now. Returns {@link #TO_COME} if no suspect is garbage after all. */
  Delivery compose(VatState vat) {
    List<ObjectRef> drops = new ArrayList<>();
    List<ObjectRef> retirements = new ArrayList<>();
    List<ObjectRef> deadImports = new ArrayList<>();
    List<ObjectRef> suspects = vat.suspects.firstKeys(OBJECTS_MAX);
    for (ObjectRef object : suspects) {
      core.ledger().charge(Ledger.COMPUTRONS_PER_ITEM);
      vat.suspects.remove(object);
      KernelObject entry = core.state().objects.get(object);
      if (entry == null || entry.count() > 0) {
        continue;
      }
      if (vat.id.equals(entry.owner())) {
        if (!entry.dropped()) {
          drops.add(object);
        }
        if (entry.importers().isEmpty()) {
          retirements.add(object);
        }
      } else if (entry.owner() == null && entry.importers().contains(vat.id)) {
        deadImports.add(object);
      }
    }
    vat.releaseQueued.set(null);
    if (suspects.size() == OBJECTS_MAX) {
      queue(vat);
    }
    return drops.isEmpty() && retirements.isEmpty() && deadImports.isEmpty()
        ? TO_COME
        : new Delivery.Release(vat.routedStep.get(), drops, retirements, deadImports);
  }

  private void queue(VatState vat) {
    if (vat.isAlive() && vat.releaseQueued.get() == null) {
      vat.releaseQueued.set(true);
      core.inputs().add(vat, TO_COME, null, false);
    }
  }
}
