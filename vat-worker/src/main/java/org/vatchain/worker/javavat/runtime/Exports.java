package org.vatchain.worker.javavat.runtime;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.worker.engine.Syscalls;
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

/** The objects that a Java vat has handed out, and how capabilities travel to other vats. */
final class Exports implements Binder.Capabilities {
  private final Shelf shelf;
  private final Syscalls syscalls;
  private final Binder binder = new Binder(this);

  Exports(Shelf shelf, Syscalls syscalls) {
    this.shelf = shelf;
    this.syscalls = syscalls;
  }

  Binder binder() {
    return binder;
  }

  Remotable get(Vref vref) {
    return requireNonNull(shelf.get("e/" + vref, Remotable.class));
  }

  void setRoot(Remotable root) {
    retire(Vref.ROOT);
    shelf.put("e/" + Vref.ROOT, root);
    if (syscalls.vatstoreGet(identityKey(root)) == null) {
      syscalls.vatstoreSet(identityKey(root), Vref.ROOT.text());
    }
  }

  void retire(Vref vref) {
    Remotable object = shelf.get("e/" + vref, Remotable.class);
    if (object != null && vref.text().equals(syscalls.vatstoreGet(identityKey(object)))) {
      syscalls.vatstoreSet(identityKey(object), null);
    }
    shelf.put("e/" + vref, null);
  }

  @Override
  public @Nullable Object write(Object value) {
    Refusal.unless(
        !(value instanceof Promise || value instanceof Resolver || value instanceof Watcher),
        "a Java vat cannot send a promise, a resolver or a watcher");
    if (value instanceof Presence presence) {
      return new Reference(presence.vref(), "");
    } else if (value instanceof Remotable object) {
      return Reference.to(export(object), Records.of(object.getClass()).label());
    } else if (value instanceof Tagged tagged) {
      return new Tagged(tagged.tag(), binder.toPassable(tagged.payload()));
    }
    return null;
  }

  @Override
  public Object read(Passable passable) {
    if (passable instanceof Tagged tagged) {
      return new Tagged(
          tagged.tag(), binder.fromPassable(tagged.payload(), Object.class, "a payload"));
    }
    Vref vref = (Vref) ((Reference) passable).slot();
    return vref.isPromise() ? new Promise(vref) : vref.isExport() ? get(vref) : new Presence(vref);
  }

  Vref export(Remotable object) {
    String key = identityKey(object);
    String known = syscalls.vatstoreGet(key);
    if (known != null) {
      return new Vref(known);
    }
    Vref vref = new Vref("o+d1/" + shelf.nextNumber());
    syscalls.vatstoreSet(key, vref.text());
    shelf.put("e/" + vref, object);
    return vref;
  }

  private String identityKey(Remotable object) {
    return "x/" + Hash.of(Bytes.of(shelf.storedForm(object)).array());
  }
}
