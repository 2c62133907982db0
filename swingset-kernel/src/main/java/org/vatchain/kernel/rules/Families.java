package org.vatchain.kernel.rules;

import java.util.Collections;
import java.util.function.Consumer;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.state.Family;
import org.vatchain.kernel.state.Place;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.VatId;

/**
 * The children that a named vat makes through its own vatAdmin service. They end with it.
 *
 * <p>A child needs one of its family's few seats to have steps in its window, and takes over the
 * seat's clock. So however many children are busy, together they get no more of the schedule, of a
 * node's engines or of their payer's credit than that many vats would.
 */
public record Families(Core core) {
  private static final int CHILDREN_MAX = 1000;
  private static final int SEATS = 4;

  /** What the host's entries for a new vat take of a block. */
  private static final long ADOPTION_COMPUTRONS = 100_000;

  public void requireRoom(VatState parent) {
    if (core.state().family(parent.id).childCount.get() >= CHILDREN_MAX) {
      throw new BadInput("a vat may have " + CHILDREN_MAX + " living children");
    }
  }

  public void adopt(VatState parent, VatId child) {
    Family family = core.state().family(parent.id);
    core.ledger().charge(ADOPTION_COMPUTRONS);
    core.state().vat(child).parent.set(parent.id);
    family.children.put(child, true);
    if (family.childCount.add(1) == 1 && family.freeSeats.isEmpty()) {
      Collections.nCopies(SEATS, 0L).forEach(family.freeSeats::add);
    }
  }

  /**
   * Has {@code filler} fill a vat's window if it may, and the windows of children that get a seat.
   */
  void fill(VatState vat, Consumer<VatState> filler) {
    VatId parent = vat.parent.get();
    if (parent == null) {
      filler.accept(vat);
      return;
    }
    if (!core.state().vat(parent).isAlive()) {
      // It is doomed, and its family's tables are gone.
      return;
    }
    Family family = core.state().family(parent);
    if (vat.window.isEmpty()) {
      leaveSeat(vat, family);
      if (vat.place.get() == null && vat.inputCount() > 0) {
        vat.place.set(Place.IN_LINE);
        family.line.add(vat.id);
      }
    } else if (family.line.isEmpty()) {
      filler.accept(vat);
    }
    while (!family.line.isEmpty() && !family.freeSeats.isEmpty()) {
      seat(core.state().vat(family.line.remove()), family, filler);
    }
  }

  /** Takes a vat that has ended out of its family, or ends its family. */
  void part(VatState vat) {
    VatId parent = vat.parent.get();
    if (parent == null) {
      dissolve(core.state().family(vat.id));
    } else if (core.state().vat(parent).isAlive()) {
      Family family = core.state().family(parent);
      family.children.remove(vat.id);
      family.childCount.add(-1);
      leaveSeat(vat, family);
      while (!family.line.isEmpty() && !core.state().vat(family.line.get(0)).isAlive()) {
        family.line.remove();
      }
      if (!family.line.isEmpty()) {
        core.inputs().touch(core.state().vat(family.line.get(0)));
      }
    }
  }

  private void seat(VatState child, Family family, Consumer<VatState> filler) {
    if (child.isAlive()) {
      child.place.set(Place.SEATED);
      child.clock.raiseTo(family.freeSeats.remove());
      filler.accept(child);
      if (child.window.isEmpty()) {
        // It waits for funds, which will have it looked at again.
        leaveSeat(child, family);
      } else {
        core.inputs().touch(child);
      }
    }
  }

  private static void leaveSeat(VatState child, Family family) {
    if (child.place.get() == Place.SEATED) {
      child.place.set(null);
      family.freeSeats.add(child.clock.get());
    }
  }

  private void dissolve(Family family) {
    for (VatId child : family.children.allKeys()) {
      family.children.remove(child);
      new Endings(core).doom(child, true, CapData.error("its parent has ended"));
    }
    for (long meter : family.meters.allKeys()) {
      family.meters.remove(meter);
      core.state().meters.remove(meter);
      core.state().meterOwners.remove(meter);
    }
    family.childCount.set(0);
    family.meterCount.set(0);
    family.line.drain(unused -> {});
    family.freeSeats.drain(unused -> {});
  }
}
