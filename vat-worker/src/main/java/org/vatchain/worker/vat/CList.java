package org.vatchain.worker.vat;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.store.KeyValues;
import org.vatchain.worker.engine.VatData;
import org.vatchain.worker.engine.VatFault;
import org.vatchain.worker.engine.Vref;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Hold;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.VatId;

/** A vat's table between krefs and vrefs, as one step sees and changes it. */
final class CList {
  /**
   * What a vat knows of a kref.
   *
   * @param exportedStep for an export, the last step that mentioned it to the kernel
   * @param subscribed for a promise that the vat decides, whether it also asked to be notified
   */
  record Entry(Kref kref, Vref vref, Hold hold, long exportedStep, boolean subscribed) {
    static final Codec<Entry> CODEC = Codec.of(Entry.class);

    Entry with(Hold newHold) {
      return new Entry(kref, vref, newHold, exportedStep, subscribed);
    }
  }

  /** The last number used for a kref that this vat named, and for a vref that it was given. */
  private record Names(long krefs, long vrefs) {
    static final Codec<Names> CODEC = Codec.of(Names.class);
  }

  private final KeyValues store;
  private final VatId vat;
  private final long step;
  private final HoldChanges changes = new HoldChanges();

  CList(KeyValues store, VatId vat, long step) {
    this.store = store;
    this.vat = vat;
    this.step = step;
  }

  HoldChanges changes() {
    return changes;
  }

  @Nullable Entry find(Kref kref) {
    return entryAt(key(kref));
  }

  @Nullable Entry find(Vref vref) {
    Bytes kref = store.get(key(vref));
    return kref == null ? null : entryAt(VatKeys.BY_KREF.concat(kref));
  }

  List<Entry> entries() {
    return store.keysUnder(VatKeys.BY_KREF, Integer.MAX_VALUE).stream()
        .map(key -> requireNonNull(entryAt(key)))
        .toList();
  }

  void addRoot() {
    name(ObjectRef.rootOf(vat), Vref.ROOT, Hold.EXPORTED);
  }

  VatData toVat(CapData data) {
    List<Vref> slots = new ArrayList<>(data.slots().size());
    data.slots().forEach(kref -> slots.add(toVat(kref)));
    return new VatData(data.body(), slots);
  }

  /** Translates a reference that the kernel hands in, and imports it if it is new. */
  Vref toVat(Kref kref) {
    Entry entry = find(kref);
    if (entry == null) {
      return admit(kref, kref.isPromise() ? Hold.AWAITING : Hold.IMPORTED);
    }
    if (entry.hold == Hold.IMPORT_DROPPED) {
      setHold(entry, Hold.IMPORTED);
    }
    return entry.vref;
  }

  /** Translates the result of a message that is being delivered, which the vat now decides. */
  Vref resultToVat(PromiseRef result) {
    Entry entry = find(result);
    if (entry == null) {
      return admit(result, Hold.DECIDING);
    }
    // The vat subscribed when it first met the promise.
    write(entry.hold, new Entry(result, entry.vref, Hold.DECIDING, 0, true));
    return entry.vref;
  }

  CapData toKernel(VatData data) {
    List<Kref> slots = new ArrayList<>(data.slots().size());
    data.slots().forEach(vref -> slots.add(toKernel(vref)));
    return new CapData(data.body(), slots);
  }

  /** Translates a reference that the vat hands out, and exports it if it is the vat's own. */
  Kref toKernel(Vref vref) {
    Entry entry = find(vref);
    if (entry == null) {
      // A promise in virtual data keeps its vpid after it is resolved, so either sign may be new.
      if (vref.isPromise()) {
        return name(new PromiseRef(vat.number(), nextKref()), vref, Hold.DECIDING);
      } else if (vref.isExport()) {
        return name(new ObjectRef(vat.number(), nextKref()), vref, Hold.EXPORTED);
      }
      throw VatFault.illegalSyscall(vref + " was never imported");
    }
    if (entry.hold == Hold.IMPORT_DROPPED) {
      throw VatFault.illegalSyscall(vref + " has been dropped");
    }
    if (entry.hold.isExport()) {
      write(entry.hold, new Entry(entry.kref, vref, Hold.EXPORTED, step, false));
    }
    return entry.kref;
  }

  /** Names the result of a message that the vat sends. */
  PromiseRef resultToKernel(Vref result) {
    if (!result.isPromise() || find(result) != null) {
      throw VatFault.illegalSyscall("the result " + result + " is not a new promise");
    }
    return name(new PromiseRef(vat.number(), nextKref()), result, Hold.AWAITING);
  }

  /** The entry of a promise that the vat mentions, which is new if the vat has not before. */
  Entry promise(Vref vref) {
    if (!vref.isPromise()) {
      throw VatFault.illegalSyscall(vref + " is not a promise");
    }
    Entry entry = find(vref);
    return entry != null ? entry : requireNonNull(find(toKernel(vref)));
  }

  void markSubscribed(Entry entry) {
    write(entry.hold, new Entry(entry.kref, entry.vref, entry.hold, 0, true));
  }

  /** Changes how the vat holds an entry; {@link Hold#NONE} removes it. */
  void setHold(Entry entry, Hold hold) {
    if (hold == Hold.NONE) {
      store.set(key(entry.kref), null);
      store.set(key(entry.vref), null);
      changes.changed(entry.kref, entry.hold, hold);
    } else {
      write(entry.hold, entry.with(hold));
    }
  }

  @CanIgnoreReturnValue
  private <K extends Kref> K name(K kref, Vref vref, Hold hold) {
    changes.named(kref, hold);
    insert(new Entry(kref, vref, hold, hold.isExport() ? step : 0, false));
    return kref;
  }

  private Vref admit(Kref kref, Hold hold) {
    Names names = names();
    store.set(VatKeys.NAMES, Names.CODEC.encode(new Names(names.krefs, names.vrefs + 1)));
    boolean device = kref instanceof Kref.Device || kref instanceof Kref.Bundlecap;
    Vref vref = new Vref((kref.isPromise() ? "p-" : device ? "d-" : "o-") + (names.vrefs + 1));
    insert(new Entry(kref, vref, hold, 0, false));
    return vref;
  }

  private long nextKref() {
    Names names = names();
    store.set(VatKeys.NAMES, Names.CODEC.encode(new Names(names.krefs + 1, names.vrefs)));
    return names.krefs + 1;
  }

  private Names names() {
    Bytes encoded = store.get(VatKeys.NAMES);
    return encoded == null ? new Names(0, 0) : Names.CODEC.decode(encoded);
  }

  private void insert(Entry entry) {
    store.set(key(entry.vref), Kref.CODEC.encode(entry.kref));
    write(Hold.NONE, entry);
  }

  private void write(Hold before, Entry entry) {
    store.set(key(entry.kref), Entry.CODEC.encode(entry));
    changes.changed(entry.kref, before, entry.hold);
  }

  private @Nullable Entry entryAt(Bytes key) {
    Bytes encoded = store.get(key);
    return encoded == null ? null : Entry.CODEC.decode(encoded);
  }

  private static Bytes key(Kref kref) {
    return VatKeys.BY_KREF.concat(Kref.CODEC.encode(kref));
  }

  private static Bytes key(Vref vref) {
    return VatKeys.BY_VREF.concat(Bytes.of(vref.text()));
  }
}
