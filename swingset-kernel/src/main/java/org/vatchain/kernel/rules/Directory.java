package org.vatchain.kernel.rules;

import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.kernel.state.Fifo;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Kref.PromiseRef;

/** The one object that each named vat offers to the others. */
public record Directory(Core core) {
  public void share(String vat, ObjectRef object) {
    KernelState state = core.state();
    if (object.equals(state.published.get(vat))) {
      throw new BadInput("a vat that had the published object could claim to be any sender");
    }
    core.references().retain(object);
    withdraw(vat);
    state.shared.put(vat, object);
    state.soughtNames.remove(vat);
    for (Fifo<PromiseRef> seekers = state.seekers(vat); !seekers.isEmpty(); ) {
      PromiseRef seeker = seekers.remove();
      core.promises().fulfill(seeker, referenceTo(object));
      core.references().release(seeker);
    }
  }

  /** Fulfils {@code result} with what a vat offers, as soon as it offers anything. */
  public void lookUp(String vat, @Nullable PromiseRef result) {
    KernelState state = core.state();
    ObjectRef object = state.shared.get(VatSpec.checkName(vat));
    // An upgrade abandons one that is not durable, and the new code may offer another.
    if (object != null && state.objects.require(object).owner() != null) {
      core.promises().fulfill(result, referenceTo(object));
    } else if (result != null) {
      core.references().retain(result);
      state.seekers(vat).add(result);
      state.soughtNames.put(vat, true);
    }
  }

  void withdraw(String vat) {
    ObjectRef former = core.state().shared.remove(vat);
    if (former != null) {
      core.references().release(former);
    }
  }

  private static Passable.Reference referenceTo(ObjectRef object) {
    return Passable.Reference.to(object, "shared object");
  }
}
