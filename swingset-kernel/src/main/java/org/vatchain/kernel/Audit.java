package org.vatchain.kernel;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.store.KeyValues;
import org.vatchain.kernel.state.KernelObject;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.protocol.Hold;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Resolution;
import org.vatchain.worker.protocol.VatId;

/**
 * A full recount of the kernel's references.
 *
 * @param discrepancies each stored count or table entry that the recount contradicts
 * @param keys how many keys the kernel's store has
 */
public record Audit(List<String> discrepancies, int objects, int promises, int keys) {
  static Audit of(KeyValues store) {
    KernelState state = new KernelState(store);
    Map<Kref, Long> counts = recount(state);
    List<String> discrepancies = new ArrayList<>();
    BiConsumer<Kref, Long> compare =
        (kref, stored) -> {
          long counted = Objects.requireNonNullElse(counts.remove(kref), 0L);
          if (counted != stored) {
            discrepancies.add(kref + " has the count " + stored + ", but " + counted + " mentions");
          }
        };
    List<ObjectRef> objects = state.objects.allKeys();
    for (ObjectRef object : objects) {
      KernelObject entry = state.objects.require(object);
      compare.accept(object, entry.count());
      if (!isHeldAsListed(state, object, entry)) {
        discrepancies.add(object + " is not held as " + entry + " says");
      }
    }
    List<PromiseRef> promises = state.promises.allKeys();
    promises.forEach(promise -> compare.accept(promise, state.promises.require(promise).count()));
    counts.keySet().stream()
        .filter(kref -> kref instanceof ObjectRef || kref instanceof PromiseRef)
        .forEach(kref -> discrepancies.add(kref + " is mentioned, but has no entry"));
    int keys = store.keysUnder(Bytes.EMPTY, Integer.MAX_VALUE).size();
    return new Audit(discrepancies, objects.size(), promises.size(), keys);
  }

  private static boolean isHeldAsListed(KernelState state, ObjectRef object, KernelObject entry) {
    Function<VatId, Hold> holdOf =
        vat -> Objects.requireNonNullElse(state.vat(vat).objects.get(object), Hold.NONE);
    return (entry.owner() == null || holdOf.apply(entry.owner()).isExport())
        && entry.importers().stream().map(holdOf).allMatch(Hold::isImport);
  }

  private static Map<Kref, Long> recount(KernelState state) {
    Map<Kref, Long> counts = new LinkedHashMap<>();
    Consumer<Kref> count = kref -> counts.merge(kref, 1L, Long::sum);
    state.allVats().forEach(vat -> countVat(vat, count));
    for (PromiseRef promise : state.promises.allKeys()) {
      Resolution resolution = state.promises.require(promise).resolution();
      if (resolution != null) {
        resolution.data().slots().forEach(count);
      }
      state.waiting(promise).forEach(message -> message.forEachReference(count));
    }
    for (String payer : state.accounts.allKeys()) {
      state.held(payer).forEach(held -> held.queued().forEachReference(count));
    }
    state.doomed.forEach(ending -> ending.reason().slots().forEach(count));
    state.ended.forEach(
        ending -> {
          ending.reason().slots().forEach(count);
          count.accept(ObjectRef.rootOf(ending.vat()));
        });
    state.published.allKeys().forEach(name -> count.accept(state.published.require(name)));
    state.shared.allKeys().forEach(name -> count.accept(state.shared.require(name)));
    Optional.ofNullable(state.bridgeHandler.get()).ifPresent(count);
    state.soughtNames.allKeys().forEach(name -> state.seekers(name).forEach(count::accept));
    state.requests.allKeys().forEach(request -> count.accept(state.requests.require(request)));
    state.awaitedBundles.allKeys().forEach(id -> state.bundleWaiters(id).forEach(count::accept));
    return counts;
  }

  private static void countVat(VatState vat, Consumer<Kref> count) {
    if (vat.isAlive()) {
      count.accept(ObjectRef.rootOf(vat.id));
    }
    vat.forEachInput(queued -> queued.forEachReference(count));
    vat.output.forEach(item -> item.forEachReference(count));
    vat.mourners.forEach(count::accept);
    vat.promises.allKeys().forEach(count);
    vat.objects.allKeys().stream()
        .filter(object -> vat.objects.require(object).isCounted())
        .forEach(count);
  }
}
