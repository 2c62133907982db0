package org.vatchain.kernel.rules;

import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Excerpt;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.Payable;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.VatId;

/**
 * What is found under a vat's name: the vat, the object that it publishes to transactions, and the
 * one that it shares with other vats.
 */
public record Directory(Core core) {
  public void publish(String vat, ObjectRef object, Payable payable) {
    KernelState state = core.state();
    requireApart(object, state.shared.get(vat));
    core.references().retain(object);
    ObjectRef former = state.published.get(vat);
    state.published.put(vat, object);
    state.payable.put(vat, payable);
    if (former == null) {
      core.ledger().report(new Report.Published(vat, true));
    } else {
      core.references().release(former);
    }
  }

  public void share(String vat, ObjectRef object) {
    KernelState state = core.state();
    requireApart(object, state.published.get(vat));
    core.references().retain(object);
    unshare(vat);
    state.shared.put(vat, object);
    state.soughtNames.remove(vat);
    state
        .seekers(vat)
        .drain(
            seeker -> {
              core.promises().fulfill(seeker, referenceTo(object));
              core.references().release(seeker);
            });
  }

  /** Fulfils {@code result} with what a vat shares, as soon as it shares anything. */
  public void lookUp(String vat, @Nullable PromiseRef result) {
    KernelState state = core.state();
    ObjectRef object = state.shared.get(VatSpec.checkName(vat));
    // An upgrade abandons one that is not durable, and the new code may share another.
    if (object != null && state.objects.require(object).owner() != null) {
      core.promises().fulfill(result, referenceTo(object));
    } else if (result != null) {
      core.references().retain(result);
      state.seekers(vat).add(result);
      state.soughtNames.put(vat, true);
    }
  }

  /** The living vat with this name or id. */
  VatState find(String nameOrId) {
    VatId id = VatId.parse(nameOrId).orElseGet(() -> core.state().vatsByName.get(nameOrId));
    if (id == null || !core.state().vat(id).isAlive()) {
      throw new BadInput("there is no vat named " + Excerpt.quote(nameOrId));
    }
    return core.state().vat(id);
  }

  /** Stops transactions from calling a vat. */
  void unpublish(VatState vat) {
    ObjectRef published = core.state().publishedBy(vat);
    if (published != null) {
      String name = vat.info.require().name();
      core.state().published.remove(name);
      core.state().payable.remove(name);
      core.references().release(published);
      core.ledger().report(new Report.Published(name, false));
    }
  }

  void unshare(String vat) {
    ObjectRef former = core.state().shared.remove(vat);
    if (former != null) {
      core.references().release(former);
    }
  }

  private static void requireApart(ObjectRef object, @Nullable ObjectRef other) {
    if (object.equals(other)) {
      throw new BadInput("a vat that had the published object could claim to be any sender");
    }
  }

  private static Passable.Reference referenceTo(ObjectRef object) {
    return Passable.Reference.to(object, "shared object");
  }
}
