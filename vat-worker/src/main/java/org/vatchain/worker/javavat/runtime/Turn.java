package org.vatchain.worker.javavat.runtime;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Excerpt;
import org.vatchain.worker.engine.Syscalls;
import org.vatchain.worker.engine.VatData;
import org.vatchain.worker.engine.VatFault;
import org.vatchain.worker.engine.VatResolution;
import org.vatchain.worker.engine.Vref;
import org.vatchain.worker.javavat.JavaVat;
import org.vatchain.worker.javavat.Parameters;
import org.vatchain.worker.javavat.Presence;
import org.vatchain.worker.javavat.Promise;
import org.vatchain.worker.javavat.Refusal;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.javavat.Resolver;
import org.vatchain.worker.javavat.Table;
import org.vatchain.worker.javavat.Vat;
import org.vatchain.worker.javavat.Watcher;
import org.vatchain.worker.passable.Passable;

/** One delivery to a Java vat, and the {@link Vat} that its code sees meanwhile. */
final class Turn implements Vat {
  /** Stands for the Java code's own work, which no meter can count. */
  private static final long COMPUTRONS_PER_CALL = 1_000;

  private final Syscalls syscalls;
  private final Shelf shelf;
  private final Exports exports;
  private final Binder binder;

  /** Promises that settled in this delivery, whose names are no longer in the c-list. */
  private final Map<Vref, VatResolution> settled = new HashMap<>();

  private final Deque<Runnable> dueWatchers = new ArrayDeque<>();
  private @Nullable Vref result;
  private boolean deferred;

  Turn(Syscalls syscalls, ClassLoader classes) {
    this.syscalls = syscalls;
    shelf = new Shelf(syscalls, classes);
    exports = new Exports(shelf, syscalls);
    binder = exports.binder();
  }

  /**
   * The text of what vat code threw. The platform's own wording varies, so it is left out. Faults
   * that are not the vat's to handle are thrown again.
   */
  static String describe(RuntimeException thrown) {
    if (thrown instanceof VatFault || thrown instanceof LocalFault) {
      throw thrown;
    }
    return thrown instanceof Refusal || thrown instanceof BadInput
        ? requireNonNull(thrown.getMessage())
        : unexpected(thrown);
  }

  /** Which of its exceptions the platform throws differs between JDKs, so those go unnamed. */
  static String unexpected(Throwable thrown) {
    boolean platforms = thrown.getClass().getModule().isNamed();
    return "the vat threw " + (platforms ? "an exception" : thrown.getClass().getSimpleName());
  }

  void start(JavaVat code, VatData parameters) {
    // An upgrade has rejected every deferred answer.
    for (String key = syscalls.vatstoreGetNextKey("d/");
        key != null && key.startsWith("d/");
        key = syscalls.vatstoreGetNextKey(key)) {
      syscalls.vatstoreSet(key, null);
    }
    receive(parameters);
    Map<?, ?> given =
        parameters.decode() instanceof Map<?, ?> members ? members : ImmutableMap.of();
    exports.setRoot(
        code.start(
            this,
            new Parameters() {
              @Override
              public <T> T get(String name, Class<T> type) {
                Refusal.unless(given.containsKey(name), "the parameter " + name + " is missing");
                return binder.fromPassable(
                    requireNonNull(given.get(name)), type, "the parameter " + name);
              }
            }));
  }

  void deliver(Vref target, VatData methargs, @Nullable Vref resultPromise) {
    result = resultPromise;
    receive(methargs);
    if (!(methargs.decode() instanceof List<?> parts
        && parts.size() == 2
        && parts.get(1) instanceof List<?> args)) {
      throw new Refusal("the message is not a method call");
    }
    Object answer = call(exports.get(target), parts.get(0), args);
    if (answer instanceof Promise promise && !deferred) {
      watch(promise, new Forwarder(defer()));
    } else if (resultPromise != null && !deferred) {
      settleNow(resultPromise, false, answer);
    }
    result = null;
  }

  void notify(List<VatResolution> resolutions) {
    resolutions.forEach(resolution -> settled.put(resolution.promise(), resolution));
    for (VatResolution resolution : resolutions) {
      receive(resolution.data());
      wakeWatchers(resolution);
    }
  }

  void retireExports(List<Vref> vrefs) {
    vrefs.forEach(exports::retire);
  }

  void finish() {
    while (!dueWatchers.isEmpty()) {
      dueWatchers.remove().run();
    }
    shelf.releaseUnheld();
  }

  @Override
  public <V> Table<V> table(String name, Class<V> valueType) {
    Refusal.unless(name.indexOf('/') < 0, "a table's name must not contain /");
    return new ShelfTable<>(shelf, syscalls, "t/" + name + "/", valueType);
  }

  @Override
  public Promise send(Presence target, String method, Object... args) {
    return send(target.vref(), method, args);
  }

  @Override
  public Promise send(Remotable target, String method, Object... args) {
    return send(exports.export(target), method, args);
  }

  private Promise send(Vref target, String method, Object[] args) {
    VatData methargs = VatData.of(List.of(method, binder.toPassable(Arrays.asList(args))));
    Vref promise = new Vref("p+" + shelf.nextNumber());
    syscalls.send(target, methargs, promise);
    syscalls.subscribe(promise);
    return new Promise(promise);
  }

  @Override
  public void watch(Promise promise, Watcher<?> watcher) {
    VatResolution resolution = settled.get(promise.vref());
    if (resolution != null) {
      dueWatchers.add(() -> wake(watcher, resolution));
    } else {
      List<Object> watchers = new ArrayList<>(watchersOf(promise.vref()));
      watchers.add(watcher);
      shelf.put("w/" + promise.vref(), watchers);
    }
  }

  @Override
  public Resolver defer() {
    if (result != null && !deferred) {
      syscalls.vatstoreSet("d/" + result, "");
    }
    deferred = true;
    return new Resolver(result);
  }

  @Override
  public void resolve(Resolver resolver, @Nullable Object value) {
    settle(resolver, false, value);
  }

  @Override
  public void reject(Resolver resolver, String message) {
    settle(resolver, true, Passable.Failure.of(message));
  }

  @Override
  public Instant now() {
    return Instant.ofEpochMilli(syscalls.timeMillis());
  }

  @Override
  public void log(String text) {
    syscalls.log("log", text);
  }

  void settle(Resolver resolver, boolean rejected, @Nullable Object value) {
    Vref promise = resolver.vref();
    if (promise == null || syscalls.vatstoreGet("d/" + promise) == null) {
      return;
    }
    syscalls.vatstoreSet("d/" + promise, null);
    try {
      settleNow(promise, rejected, value);
    } catch (Refusal unsendable) {
      settleNow(promise, true, Passable.Failure.of(describe(unsendable)));
    }
  }

  private @Nullable Object call(Remotable target, Object method, List<?> args) {
    syscalls.charge(COMPUTRONS_PER_CALL);
    // A well-known symbol, such as Symbol.asyncIterator, goes by its plain name.
    String name =
        method instanceof Passable.Symbol symbol
            ? symbol.name().replace("@@", "")
            : method.toString();
    Records shape = Records.of(target.getClass());
    Records.Callable callable = shape.callable(name);
    if (callable == null) {
      throw new Refusal("target has no method " + Excerpt.quote(name));
    }
    List<Records.Field> parameters = callable.parameters();
    if (args.size() > parameters.size() && !shape.takesSurplusArguments()) {
      throw new Refusal(name + " takes " + parameters.size() + " arguments, not " + args.size());
    }
    List<@Nullable Object> arguments = new ArrayList<>();
    if (callable.takesVat()) {
      arguments.add(this);
    }
    for (int i = 0; i < parameters.size(); i++) {
      arguments.add(binder.fromPassable(i < args.size() ? args.get(i) : null, parameters.get(i)));
    }
    return Records.invoke(callable.method(), target, arguments.toArray());
  }

  private void settleNow(Vref promise, boolean rejected, @Nullable Object value) {
    VatResolution resolution =
        new VatResolution(promise, rejected, VatData.of(binder.toPassable(value)));
    syscalls.resolve(List.of(resolution));
    settled.put(promise, resolution);
    // The vat may have been watching before it became the decider, and gets no notification.
    wakeWatchers(resolution);
  }

  /** Takes in the references of incoming data, whether or not the vat's code looks at them. */
  private void receive(VatData data) {
    for (Vref vref : data.slots()) {
      shelf.suspect(vref);
      if (vref.isPromise() && !settled.containsKey(vref)) {
        syscalls.subscribe(vref);
      }
    }
  }

  private void wakeWatchers(VatResolution resolution) {
    List<?> watchers = watchersOf(resolution.promise());
    if (!watchers.isEmpty()) {
      shelf.put("w/" + resolution.promise(), null);
      watchers.forEach(watcher -> dueWatchers.add(() -> wake((Watcher<?>) watcher, resolution)));
    }
  }

  private List<?> watchersOf(Vref promise) {
    List<?> watchers = shelf.get("w/" + promise, List.class);
    return watchers == null ? List.of() : watchers;
  }

  private <T> void wake(Watcher<T> watcher, VatResolution resolution) {
    syscalls.charge(COMPUTRONS_PER_CALL);
    Runnable reaction;
    try {
      Object passable = resolution.data().decode();
      if (resolution.rejected()) {
        Object reason = binder.fromPassable(passable, Object.class, "the reason");
        reaction = () -> watcher.onRejected(this, reason);
      } else {
        T value = binder.fromPassable(passable, watcher.valueType(), "the result");
        reaction = () -> watcher.onFulfilled(this, value);
      }
    } catch (Refusal | BadInput unfit) {
      reaction = () -> watcher.onRejected(this, Passable.Failure.of(describe(unfit)));
    }
    reaction.run();
  }
}
