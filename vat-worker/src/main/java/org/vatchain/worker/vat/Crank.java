package org.vatchain.worker.vat;

import com.google.common.collect.ImmutableSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.StepProgress;
import org.vatchain.cdp.store.KeyValues;
import org.vatchain.cdp.text.Excerpt;
import org.vatchain.worker.engine.Syscalls;
import org.vatchain.worker.engine.Tariff;
import org.vatchain.worker.engine.VatData;
import org.vatchain.worker.engine.VatFault;
import org.vatchain.worker.engine.VatResolution;
import org.vatchain.worker.engine.Vref;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.passable.PlainJson;
import org.vatchain.worker.protocol.BundleSource;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Effect;
import org.vatchain.worker.protocol.Hold;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Message;
import org.vatchain.worker.protocol.Outcome;
import org.vatchain.worker.protocol.Resolution;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;

/** One step as the vat sees it: checks and serves its syscalls, and gathers its output. */
final class Crank implements Syscalls {
  /** Those of a storage node that need no answer. */
  private static final ImmutableSet<String> DEVICE_METHODS = ImmutableSet.of("setValue", "remove");

  private static final int SLOT_BYTES = 64;

  private final KeyValues store;
  private final BundleSource bundles;
  private final long timeMillis;
  private final CList clist;
  private final Meter meter;
  private final Console console = new Console();
  private final List<Effect> effects = new ArrayList<>();
  private Outcome outcome = Outcome.DONE;

  Crank(
      KeyValues store, BundleSource bundles, Tariff tariff, VatId vat, long step, VatInput input) {
    this.store = store;
    this.bundles = bundles;
    timeMillis = input.timeMillis();
    clist = new CList(store, vat, step);
    meter = new Meter(tariff, input.computronsMax());
  }

  CList clist() {
    return clist;
  }

  Meter meter() {
    return meter;
  }

  List<Effect> effects() {
    return effects;
  }

  Outcome outcome() {
    return outcome;
  }

  List<VatOutput.ConsoleLine> console() {
    return console.lines();
  }

  VatOutput output() {
    boolean failed = !outcome.counts();
    // A failure's reason may mention references that the kernel has yet to learn.
    return new VatOutput(
        clist.changes().acquired(),
        failed ? List.of() : effects,
        failed ? List.of() : clist.changes().released(),
        outcome,
        meter.computrons(),
        console.lines());
  }

  /** The output of this step once its writes have been taken back. */
  VatOutput outputWhenUndone(Outcome ending) {
    return new VatOutput(
        List.of(), List.of(), List.of(), ending, meter.computrons(), console.lines());
  }

  @Override
  public void send(Vref target, VatData methargs, @Nullable Vref result) {
    Kref kref = clist.toKernel(target);
    CapData data = toKernel(methargs);
    PromiseRef promise = result == null ? null : clist.resultToKernel(result);
    effects.add(new Effect.Send(new Message(kref, data, promise)));
  }

  @Override
  public void subscribe(Vref promise) {
    meter.chargeWrite(SLOT_BYTES);
    CList.Entry entry = clist.promise(promise);
    if (entry.hold() == Hold.DECIDING) {
      clist.markSubscribed(entry);
    }
    effects.add(new Effect.Subscribe((PromiseRef) entry.kref()));
  }

  @Override
  public void resolve(List<VatResolution> resolutions) {
    List<Resolution> translated = new ArrayList<>(resolutions.size());
    Map<Vref, CList.Entry> resolved = new LinkedHashMap<>();
    for (VatResolution resolution : resolutions) {
      CList.Entry entry = clist.promise(resolution.promise());
      if (entry.hold() != Hold.DECIDING || resolved.put(entry.vref(), entry) != null) {
        throw VatFault.illegalSyscall("the vat does not decide " + entry.vref());
      }
      CapData data = toKernel(resolution.data());
      translated.add(new Resolution((PromiseRef) entry.kref(), resolution.rejected(), data));
    }
    // Only now, because the data of one may mention another.
    resolved.values().forEach(entry -> clist.setHold(entry, Hold.NONE));
    effects.add(new Effect.Resolve(translated));
  }

  @Override
  public void exit(boolean failed, VatData reason) {
    // The first exit counts, except that a failure overrides a success.
    if (!(outcome instanceof Outcome.Ended ended) || (failed && !ended.failed())) {
      outcome = new Outcome.Ended(failed, toKernel(reason));
    }
  }

  @Override
  public void dropImports(List<Vref> imports) {
    weaken(imports, Hold.IMPORTED, Hold.IMPORT_DROPPED);
  }

  @Override
  public void retireImports(List<Vref> imports) {
    weaken(imports, Hold.IMPORT_DROPPED, Hold.NONE);
  }

  @Override
  public void retireExports(List<Vref> exports) {
    weaken(exports, Hold.EXPORT_DROPPED, Hold.NONE);
  }

  @Override
  public @Nullable String vatstoreGet(String key) {
    Bytes value = store.get(vatstoreKey(key));
    meter.chargeRead(key.length() + (value == null ? 0L : value.size()));
    return value == null ? null : value.text();
  }

  @Override
  public @Nullable String vatstoreGetNextKey(String key) {
    // The vatstore's prefix is the last, so every later key is one of its own.
    Bytes next = store.keyAfter(vatstoreKey(key));
    meter.chargeRead(key.length() + (next == null ? 0L : next.size()));
    return next == null ? null : next.skip(VatKeys.VATSTORE.size()).text();
  }

  @Override
  public void vatstoreSet(String key, @Nullable String value) {
    Bytes storedKey = vatstoreKey(key);
    Bytes storedValue = value == null ? null : Bytes.of(value);
    meter.chargeWrite(storedKey.size() + (storedValue == null ? 0L : storedValue.size()));
    store.set(storedKey, storedValue);
  }

  @Override
  public VatData callNow(Vref device, String method, VatData args) {
    meter.chargeRead(0);
    Kref kref = clist.toKernel(device);
    if (kref instanceof Kref.Bundlecap bundlecap) {
      return switch (method) {
        case "getBundleID" -> VatData.of(bundlecap.id());
        case "getBundle" -> {
          Bytes bundle = bundles.fetch(bundlecap.content());
          meter.chargeRead(bundle.size());
          yield VatData.of(PlainJson.parse(bundle.text(), "a bundle"));
        }
        default -> throw new BadInput("a bundlecap has only getBundle and getBundleID");
      };
    }
    if (!(kref instanceof Kref.Device node)) {
      throw VatFault.illegalSyscall(device + " is not a device");
    } else if (node.isToken()) {
      throw new BadInput(
          "this device has no methods: use the service that createVatAdminService or createTimerService gives for it");
    } else if (!DEVICE_METHODS.contains(method)) {
      throw new BadInput(
          "this device only writes, and cannot answer: send "
              + Excerpt.quote(method)
              + " to its storage node, with E");
    }
    send(device, VatData.of(List.of(method, args.decode())), null);
    return VatData.of(Passable.Constant.UNDEFINED);
  }

  @Override
  public void log(String level, String text) {
    meter.chargeRead(text.length());
    console.add(level, text);
  }

  @Override
  public void logFreely(String level, String text) {
    console.add(level, text);
  }

  @Override
  public long timeMillis() {
    return timeMillis;
  }

  @Override
  public long computronsMax() {
    return meter.computronsMax();
  }

  @Override
  public void charge(long computrons) {
    meter.charge(computrons);
  }

  @Override
  public void foresee(long computrons) {
    StepProgress.reach(meter.computrons() + computrons);
  }

  private CapData toKernel(VatData data) {
    meter.chargeWrite(data.body().length() + (data.slots().size() + 1L) * SLOT_BYTES);
    return clist.toKernel(data);
  }

  /** An unknown vref is ignored: an upgrade or the kernel may have removed its entry first. */
  private void weaken(List<Vref> vrefs, Hold from, Hold to) {
    for (Vref vref : vrefs) {
      meter.chargeRead(0);
      CList.Entry entry = clist.find(vref);
      if (entry == null || entry.hold() == to) {
        continue;
      }
      if (entry.hold() != from) {
        throw VatFault.illegalSyscall(vref + " is " + entry.hold() + ", not " + from);
      }
      clist.setHold(entry, to);
    }
  }

  private static Bytes vatstoreKey(String key) {
    return VatKeys.VATSTORE.concat(Bytes.of(key));
  }
}
