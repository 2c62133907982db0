package org.vatchain.kernel.rules;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Text;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.state.Ending;
import org.vatchain.kernel.state.Holdings;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.Queued;
import org.vatchain.kernel.state.VatInfo;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Hold;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.VatId;

/**
 * Ending vats. An end takes effect between routed outputs, and its clean-up may take many blocks.
 */
public record Endings(Core core) {
  private static final int REASON_LENGTH_MAX = 1000;
  private static final int BATCH_SIZE = 100;

  /** Ends a vat once it has taken what was sent to it before, and then fulfils {@code answer}. */
  public void doomInTurn(VatState vat, CapData reason, @Nullable PromiseRef answer) {
    vat.exiting.set(true);
    core.inputs().add(vat, new Delivery.End(reason), answer, false);
    if (core.accounts().isPaused(vat.party())) {
      // It would take none of that.
      doom(vat.id, true, reason);
    }
  }

  void doom(VatId vat, boolean failed, CapData reason) {
    reason.slots().forEach(core.references()::retain);
    core.state().doomed.add(new Ending(vat, failed, reason));
  }

  /** Ends one doomed vat, if there is any. */
  boolean endNext() {
    KernelState state = core.state();
    if (state.doomed.isEmpty()) {
      return false;
    }
    Ending ending = state.doomed.remove();
    VatState vat = state.vat(ending.vat());
    if (vat.isAlive()) {
      end(vat, ending);
    } else {
      ending.reason().slots().forEach(core.references()::release);
    }
    return true;
  }

  /** Clears a batch of what an ended vat left behind, if there is any. */
  boolean clearNext() {
    KernelState state = core.state();
    if (state.ended.isEmpty()) {
      return false;
    }
    Ending ending = state.ended.get(0);
    VatState vat = state.vat(ending.vat());
    core.ledger().charge(BATCH_SIZE * Ledger.COMPUTRONS_PER_ITEM);
    // What others wait for goes first, in the order in which they would hear of it on Agoric.
    if (!(rejectDecided(vat) || settleWaiters(vat, ending) || releaseObjects(vat))) {
      core.references().release(ObjectRef.rootOf(vat.id));
      ending.reason().slots().forEach(core.references()::release);
      vat.clear();
      state.ended.remove();
    }
    return true;
  }

  private void end(VatState vat, Ending ending) {
    KernelState state = core.state();
    VatInfo info = vat.info.require();
    String reason = Text.shorten(ending.reason().reasonText(), REASON_LENGTH_MAX);
    if (info.critical()) {
      throw new LocalFault(
          "the chain halts, because its critical vat "
              + info.name()
              + " ("
              + vat.id
              + ") ended: "
              + reason);
    }
    core.ledger().event(Ledger.Event.END).number(vat.id.number());
    Directory directory = new Directory(core);
    directory.unpublish(vat);
    vat.info.set(null);
    core.inputs().touch(vat);
    new Windows(core).stop(vat);
    core.accounts().hold(vat, unused -> Holdings.NONE);
    new Families(core).part(vat);
    if (info.named()) {
      state.vatsByName.remove(info.name());
      directory.unshare(info.name());
      core.accounts().abandon(info.name());
    }
    state.ended.add(ending);
    core.ledger().report(new Report.VatEnded(vat.id, info.name(), reason));
  }

  private boolean settleWaiters(VatState vat, Ending ending) {
    boolean any = vat.inputCount() + vat.mourners.size() > 0;
    for (int i = 0; i < BATCH_SIZE && vat.inputCount() + vat.mourners.size() > 0; i++) {
      if (vat.inputCount() > 0) {
        Queued discarded =
            !vat.window.isEmpty()
                ? vat.window.remove().queued()
                : Stream.of(vat.urgent, vat.calls, vat.queue)
                    .filter(line -> !line.isEmpty())
                    .findFirst()
                    .orElseThrow()
                    .remove();
        if (discarded.delivery() instanceof Delivery.End) {
          core.promises().fulfill(discarded.result(), Passable.Constant.UNDEFINED);
        } else {
          core.promises().reject(discarded.result(), Router.VAT_TERMINATED);
        }
        core.inputs().dispose(vat, discarded);
      } else {
        PromiseRef mourner = vat.mourners.remove();
        core.promises().settle(mourner, ending.failed(), ending.reason());
        core.references().release(mourner);
      }
    }
    return any;
  }

  private boolean rejectDecided(VatState vat) {
    List<PromiseRef> held = vat.promises.firstKeys(BATCH_SIZE);
    for (PromiseRef promise : held) {
      if (vat.promises.require(promise) == Hold.DECIDING) {
        core.promises().reject(promise, Router.VAT_TERMINATED);
      }
      core.references().setHold(vat, promise, Hold.NONE);
    }
    return !held.isEmpty();
  }

  private boolean releaseObjects(VatState vat) {
    List<ObjectRef> held = vat.objects.firstKeys(BATCH_SIZE);
    held.forEach(object -> core.references().setHold(vat, object, Hold.NONE));
    List<ObjectRef> suspects = vat.suspects.firstKeys(BATCH_SIZE);
    suspects.forEach(vat.suspects::remove);
    return !held.isEmpty() || !suspects.isEmpty();
  }
}
