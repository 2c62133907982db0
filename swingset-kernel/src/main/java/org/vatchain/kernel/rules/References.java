package org.vatchain.kernel.rules;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.vatchain.kernel.state.KernelMap;
import org.vatchain.kernel.state.KernelObject;
import org.vatchain.kernel.state.KernelPromise;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.protocol.Hold;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Resolution;
import org.vatchain.worker.protocol.VatId;

/**
 * Reference counts, and what follows when one reaches zero.
 *
 * <p>Every place in kernel state that mentions an object or a promise is one count: a vat's hold, a
 * queued item, a resolution, a root or published object. An item keeps its counts until its output
 * is routed, so a drop that crosses a re-introduction is harmless.
 */
public final class References {
  /** A longer ring of resolved promises is never freed. */
  private static final int CYCLE_LENGTH_MAX = 256;

  private final KernelState state;
  private final Ledger ledger;
  private final BillingAccounts accounts;
  private final Set<VatId> suspecting = new LinkedHashSet<>();

  /** Freeing one promise may release a long chain of others, which must not use the stack. */
  private final Deque<Kref> releasing = new ArrayDeque<>();

  References(KernelState state, Ledger ledger, BillingAccounts accounts) {
    this.accounts = accounts;
    this.state = state;
    this.ledger = ledger;
  }

  public void retain(Kref kref) {
    if (kref instanceof ObjectRef object) {
      KernelObject entry = state.objects.require(object);
      state.objects.put(object, entry.withCount(entry.count() + 1));
    } else if (kref instanceof PromiseRef promise) {
      KernelPromise entry = state.promises.require(promise);
      state.promises.put(promise, entry.withCount(entry.count() + 1));
    }
  }

  public void release(Kref kref) {
    for (Kref next = kref; next != null; next = releasing.poll()) {
      if (next instanceof ObjectRef object) {
        KernelObject entry = state.objects.require(object);
        checkState(entry.count() > 0, "%s was released too often", object);
        update(object, entry.withCount(entry.count() - 1));
      } else if (next instanceof PromiseRef promise) {
        releasePromise(promise);
      }
    }
  }

  /** Records a change that a vat reported, or that its end implies. */
  void setHold(VatState vat, Kref kref, Hold hold) {
    Hold former =
        kref instanceof ObjectRef object
            ? setObjectHold(vat, object, hold)
            : setPromiseHold(vat, (PromiseRef) kref, hold);
    if (former.isCounted()) {
      release(kref);
    }
  }

  /** The vats that have gained suspects since the last call. */
  List<VatId> takeSuspectingVats() {
    List<VatId> vats = List.copyOf(suspecting);
    suspecting.clear();
    return vats;
  }

  private Hold setObjectHold(VatState vat, ObjectRef object, Hold hold) {
    Hold former = swap(vat.objects, object, hold);
    KernelObject entry = state.objects.get(object);
    if (entry == null) {
      checkState(hold == Hold.EXPORTED, "%s holds the unknown %s as %s", vat.id, object, hold);
      entry = new KernelObject(null, false, 0, List.of());
    }
    if (hold.isExport() || former.isExport()) {
      entry = entry.withOwner(hold.isExport() ? vat.id : null, hold == Hold.EXPORT_DROPPED);
    }
    if (hold.isImport() != former.isImport()) {
      entry = entry.withImporter(vat.id, hold.isImport());
    }
    if (hold == Hold.EXPORTED) {
      // The effect that exports it is about to be counted.
      state.objects.put(object, entry);
    } else {
      update(object, entry.withCount(entry.count() + (hold.isCounted() ? 1 : 0)));
    }
    return former;
  }

  private Hold setPromiseHold(VatState vat, PromiseRef promise, Hold hold) {
    if (hold.isCounted()) {
      KernelPromise entry =
          Objects.requireNonNullElseGet(
              state.promises.get(promise), () -> KernelPromise.unresolved(null));
      state.promises.put(promise, entry.withCount(entry.count() + 1));
    }
    Hold former = swap(vat.promises, promise, hold);
    if (former == Hold.AWAITING) {
      vat.origins.remove(promise);
    }
    return former;
  }

  private static <K> Hold swap(KernelMap<K, Hold> holds, K kref, Hold hold) {
    Hold former = Objects.requireNonNullElse(holds.get(kref), Hold.NONE);
    if (hold == Hold.NONE) {
      holds.remove(kref);
    } else {
      holds.put(kref, hold);
    }
    return former;
  }

  /** Stores an object's entry, and if nobody can reach it, notes who has yet to be told. */
  private void update(ObjectRef object, KernelObject entry) {
    state.objects.put(object, entry);
    if (entry.count() > 0) {
      return;
    }
    if (entry.owner() != null) {
      if (!entry.dropped() || entry.importers().isEmpty()) {
        suspect(entry.owner(), object);
      }
    } else if (entry.importers().isEmpty()) {
      state.objects.remove(object);
    } else {
      entry.importers().forEach(importer -> suspect(importer, object));
    }
  }

  private void suspect(VatId id, ObjectRef object) {
    VatState vat = state.vat(id);
    if (vat.isAlive()) {
      vat.suspects.put(object, true);
      suspecting.add(id);
    }
  }

  private void releasePromise(PromiseRef promise) {
    KernelPromise entry = state.promises.require(promise);
    checkState(entry.count() > 0, "%s was released too often", promise);
    state.promises.put(promise, entry.withCount(entry.count() - 1));
    if (entry.count() == 1) {
      free(List.of(promise));
    } else if (!mentionedPromises(entry).isEmpty()) {
      free(garbageCycle(promise));
    }
  }

  private void free(Collection<PromiseRef> garbage) {
    for (PromiseRef promise : garbage) {
      Resolution resolution = requireNonNull(state.promises.remove(promise)).resolution();
      if (resolution != null) {
        accounts.freed(resolution);
        for (Kref slot : resolution.data().slots()) {
          if (!(slot instanceof PromiseRef && garbage.contains(slot))) {
            ledger.charge(Ledger.COMPUTRONS_PER_ITEM);
            releasing.add(slot);
          }
        }
      }
    }
  }

  /** The resolved promises reachable from {@code start} that only each other's data mentions. */
  private Set<PromiseRef> garbageCycle(PromiseRef start) {
    Map<PromiseRef, Long> mentions = new LinkedHashMap<>();
    List<PromiseRef> reached = new ArrayList<>(List.of(start));
    mentions.put(start, 0L);
    for (int i = 0; i < reached.size(); i++) {
      if (reached.size() > CYCLE_LENGTH_MAX) {
        return new LinkedHashSet<>();
      }
      ledger.charge(Ledger.COMPUTRONS_PER_ITEM);
      for (PromiseRef next : mentionedPromises(state.promises.require(reached.get(i)))) {
        if (mentions.merge(next, 1L, Long::sum) == 1 && !next.equals(start)) {
          reached.add(next);
        }
      }
    }
    Set<PromiseRef> garbage = new LinkedHashSet<>(reached);
    Deque<PromiseRef> live = new ArrayDeque<>();
    mentions.forEach(
        (promise, count) -> {
          if (state.promises.require(promise).count() > count) {
            live.add(promise);
          }
        });
    while (!live.isEmpty()) {
      PromiseRef promise = live.remove();
      if (garbage.remove(promise)) {
        live.addAll(mentionedPromises(state.promises.require(promise)));
      }
    }
    return garbage;
  }

  private static List<PromiseRef> mentionedPromises(KernelPromise entry) {
    Resolution resolution = entry.resolution();
    if (resolution == null || resolution.data().slots().isEmpty()) {
      return List.of();
    }
    return ImmutableList.copyOf(Iterables.filter(resolution.data().slots(), PromiseRef.class));
  }
}
