package org.vatchain.worker.javavat.runtime;

import com.google.common.base.Splitter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Damage;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.PastLimit;
import org.vatchain.worker.engine.Syscalls;
import org.vatchain.worker.engine.VatData;
import org.vatchain.worker.engine.VatFault;
import org.vatchain.worker.engine.Vref;
import org.vatchain.worker.javavat.Presence;
import org.vatchain.worker.javavat.Promise;
import org.vatchain.worker.javavat.Refusal;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.javavat.Resolver;
import org.vatchain.worker.javavat.Watcher;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.passable.Passable.Reference;
import org.vatchain.worker.passable.Passable.Tagged;

/**
 * A Java vat's values in its vatstore, with a count of the stored mentions of each import.
 *
 * <p>A value is its vrefs, each followed by a space, and then its smallcaps body. The keys are:
 *
 * <pre>
 * d/VPID        present while a deferred answer is unsettled
 * e/VREF        an exported object
 * n             the last number used for an export or a promise
 * r/VREF        how many stored values mention an import
 * t/TABLE/KEY   a table's value
 * w/VPID        the watchers of a promise
 * x/HASH        the vref of the exported object whose stored form has this hash
 * </pre>
 */
final class Shelf implements Binder.Capabilities {
  private static final String STORED_VALUE = "a Java vat's stored value";
  private static final String RECORD_TAG = "record:";
  private static final String RESOLVER_TAG = "resolver";

  /** Marks tags that came from other vats, so that none can pass for one of the above. */
  private static final String FOREIGN_TAG = "foreign:";

  private static final Splitter SPACES = Splitter.on(' ').omitEmptyStrings();

  private final Syscalls syscalls;
  private final ClassLoader classes;
  private final Binder binder = new Binder(this);

  /** The imports that may be held by nothing once this delivery is over. */
  private final Set<Vref> suspects = new LinkedHashSet<>();

  Shelf(Syscalls syscalls, ClassLoader classes) {
    this.syscalls = syscalls;
    this.classes = classes;
  }

  <T> @Nullable T get(String key, Class<T> type) {
    String stored = syscalls.vatstoreGet(key);
    if (stored == null) {
      return null;
    }
    return binder.fromPassable(decode(stored), type, "a stored value");
  }

  /** Stores a value, or deletes the key if the value is null. */
  void put(String key, @Nullable Object value) {
    String stored = value == null ? null : storedForm(value);
    String former = syscalls.vatstoreGet(key);
    syscalls.vatstoreSet(key, stored);
    count(stored, 1);
    count(former, -1);
  }

  String storedForm(Object value) {
    VatData data = VatData.of(binder.toPassable(value));
    StringBuilder stored = new StringBuilder();
    data.slots().forEach(vref -> stored.append(vref).append(' '));
    return stored.append(data.body()).toString();
  }

  long nextNumber() {
    long next = number("n") + 1;
    syscalls.vatstoreSet("n", Long.toString(next));
    return next;
  }

  void suspect(Vref vref) {
    if (vref.isImport()) {
      suspects.add(vref);
    }
  }

  /** Lets go of every import that this delivery met or unstored, and that nothing stores. */
  void releaseUnheld() {
    List<Vref> unheld = suspects.stream().filter(vref -> number("r/" + vref) == 0).toList();
    syscalls.dropImports(unheld);
    syscalls.retireImports(unheld);
  }

  @Override
  public @Nullable Object write(Object value) {
    Refusal.unless(!(value instanceof Promise), "a promise cannot be stored");
    if (value instanceof Presence presence) {
      return new Reference(presence.vref(), "");
    } else if (value instanceof Resolver resolver) {
      return new Tagged(RESOLVER_TAG, resolver.vref() == null ? "" : resolver.vref().text());
    } else if (value instanceof Remotable || value instanceof Watcher) {
      return new Tagged(RECORD_TAG + value.getClass().getName(), binder.componentsOf(value));
    } else if (value instanceof Tagged tagged) {
      return new Tagged(FOREIGN_TAG + tagged.tag(), binder.toPassable(tagged.payload()));
    }
    return null;
  }

  @Override
  public Object read(Passable passable) {
    if (!(passable instanceof Tagged tagged)) {
      return new Presence((Vref) ((Reference) passable).slot());
    } else if (tagged.tag().equals(RESOLVER_TAG)) {
      return new Resolver(tagged.payload().equals("") ? null : new Vref((String) tagged.payload()));
    } else if (tagged.tag().startsWith(FOREIGN_TAG)) {
      Object payload = binder.fromPassable(tagged.payload(), Object.class, "a payload");
      return new Tagged(tagged.tag().substring(FOREIGN_TAG.length()), payload);
    }
    String className = tagged.tag().substring(RECORD_TAG.length());
    try {
      return binder.recordFrom(
          (Map<?, ?>) tagged.payload(), Class.forName(className, true, classes));
    } catch (ClassNotFoundException e) {
      throw new LocalFault(
          "this vatd lacks the class " + className + ", which a vat has stored", e);
    }
  }

  private void count(@Nullable String stored, int change) {
    if (stored == null) {
      return;
    }
    for (Vref vref : vrefsOf(stored)) {
      long count = number("r/" + vref) + change;
      syscalls.vatstoreSet("r/" + vref, count == 0 ? null : Long.toString(count));
      suspect(vref);
    }
  }

  private long number(String key) {
    String stored = syscalls.vatstoreGet(key);
    try {
      return stored == null ? 0 : Long.parseLong(stored);
    } catch (NumberFormatException e) {
      throw new Damage(STORED_VALUE, e);
    }
  }

  private static Object decode(String stored) {
    List<Vref> vrefs = vrefsOf(stored);
    try {
      return new VatData(stored.substring(stored.indexOf('#')), vrefs).decode();
    } catch (PastLimit e) {
      // A vat can store this, alike on every replica, so it must not stop them all.
      throw e;
    } catch (BadInput e) {
      throw new Damage(STORED_VALUE, e);
    }
  }

  private static List<Vref> vrefsOf(String stored) {
    int end = stored.indexOf('#');
    if (end < 0) {
      throw new Damage(STORED_VALUE, "it has no body");
    }
    try {
      return end == 0
          ? List.of()
          : SPACES.splitToStream(stored.substring(0, end)).map(Vref::new).toList();
    } catch (VatFault e) {
      throw new Damage(STORED_VALUE, e);
    }
  }
}
