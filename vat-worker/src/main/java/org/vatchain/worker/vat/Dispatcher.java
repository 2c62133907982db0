package org.vatchain.worker.vat;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.vatchain.worker.engine.Engine;
import org.vatchain.worker.engine.VatData;
import org.vatchain.worker.engine.VatFault;
import org.vatchain.worker.engine.VatResolution;
import org.vatchain.worker.engine.Vref;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery.Notify;
import org.vatchain.worker.protocol.Delivery.Release;
import org.vatchain.worker.protocol.Effect;
import org.vatchain.worker.protocol.Hold;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Message;
import org.vatchain.worker.protocol.Resolution;

/**
 * Translates what the kernel sent and hands it to an engine. The kernel decided on it some steps
 * ago, so this is where anything that the vat has since made stale is left out.
 */
record Dispatcher(Engine engine, Crank crank) {
  void start(CapData parameters) {
    engine.start(crank.clist().toVat(parameters), crank);
  }

  void deliver(Message message) {
    CList clist = crank.clist();
    CList.Entry target = clist.find(message.target());
    if (target == null || !target.hold().isExport()) {
      throw VatFault.decline(VatFault.ABANDONED);
    }
    crank.charge(message.methargs().body().length());
    VatData methargs = clist.toVat(message.methargs());
    PromiseRef result = message.result();
    engine.deliver(
        target.vref(), methargs, result == null ? null : clist.resultToVat(result), crank);
  }

  /** Delivers a call that brings coins. Its rejection is a fault, so that the step is undone. */
  void pay(Message call) {
    deliver(call);
    for (Effect effect : crank.effects()) {
      Optional<CapData> reason = effect.rejectionOf(call.result());
      if (reason.isPresent()) {
        throw new VatFault(reason.get().reasonText());
      }
    }
  }

  void notify(Notify notify) {
    CList clist = crank.clist();
    if (clist.find(notify.resolutions().get(0).promise()) == null) {
      return;
    }
    List<VatResolution> translated = new ArrayList<>(notify.resolutions().size());
    for (Resolution resolution : notify.resolutions()) {
      crank.charge(resolution.data().body().length());
      Vref promise = clist.toVat(resolution.promise());
      translated.add(
          new VatResolution(promise, resolution.rejected(), clist.toVat(resolution.data())));
    }
    for (Resolution resolution : notify.resolutions()) {
      clist.setHold(requireNonNull(clist.find(resolution.promise())), Hold.NONE);
    }
    engine.notify(translated, crank);
  }

  void release(Release release) {
    crank.meter().withoutLimit(() -> releaseUnlimited(release));
  }

  private void releaseUnlimited(Release release) {
    long stamp = release.routedStep();
    List<Vref> dropped = weaken(release.dropExports(), stamp, Hold.EXPORTED, Hold.EXPORT_DROPPED);
    if (!dropped.isEmpty()) {
      engine.dropExports(dropped, crank);
    }
    List<Vref> retired = weaken(release.retireExports(), stamp, Hold.EXPORT_DROPPED, Hold.NONE);
    if (!retired.isEmpty()) {
      engine.retireExports(retired, crank);
    }
    List<Vref> gone = weaken(release.retireImports(), stamp, Hold.IMPORT_DROPPED, Hold.NONE);
    if (!gone.isEmpty()) {
      engine.retireImports(gone, crank);
    }
  }

  void reap() {
    crank.meter().withoutLimit(() -> engine.reap(crank));
  }

  /**
   * Cuts what only the old heap could honour, before an upgrade: exports that are not durable, and
   * promises that the vat was to decide.
   */
  void disconnect(String upgradeMessage, long incarnationNumber) {
    CapData reason =
        CapData.of(
            ImmutableMap.of(
                "name",
                "vatUpgraded",
                "upgradeMessage",
                upgradeMessage,
                "incarnationNumber",
                BigDecimal.valueOf(incarnationNumber)));
    CList clist = crank.clist();
    List<CList.Entry> entries = clist.entries();
    crank.meter().withoutLimit(() -> entries.forEach(unused -> crank.meter().chargeRead(0)));
    for (CList.Entry entry : entries) {
      if (entry.hold() == Hold.DECIDING) {
        Resolution rejection = new Resolution((PromiseRef) entry.kref(), true, reason);
        crank.effects().add(new Effect.Resolve(List.of(rejection)));
        // The new incarnation may be watching it, and is then notified like any subscriber.
        clist.setHold(entry, entry.subscribed() ? Hold.AWAITING : Hold.NONE);
      } else if (entry.hold().isExport() && !entry.vref().isDurable()) {
        clist.setHold(entry, Hold.NONE);
      } else if (entry.hold() == Hold.AWAITING) {
        // If a fault dropped its notification, it comes again, and the entry is then freed.
        crank.effects().add(new Effect.Subscribe((PromiseRef) entry.kref()));
      }
    }
  }

  private List<Vref> weaken(List<ObjectRef> objects, long routedStep, Hold from, Hold to) {
    List<Vref> weakened = new ArrayList<>();
    for (ObjectRef object : objects) {
      CList.Entry entry = crank.clist().find(object);
      if (entry != null && entry.hold() == from && entry.exportedStep() <= routedStep) {
        crank.clist().setHold(entry, to);
        weakened.add(entry.vref());
      }
    }
    return weakened;
  }
}
