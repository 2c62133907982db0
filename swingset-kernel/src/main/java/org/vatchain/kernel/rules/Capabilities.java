package org.vatchain.kernel.rules;

import java.util.Optional;
import org.vatchain.worker.passable.Passable.Reference;
import org.vatchain.worker.protocol.Kref;

/** The kinds of object that the kernel serves, and how a vat is given one. */
public enum Capabilities {
  VAT_ADMIN("vatAdmin"),
  VAT_ADMIN_SERVICE("vatAdminService"),
  ADMIN_NODE("adminNode"),
  CRITICAL_VAT_KEY("criticalVatKey"),
  METER("meter"),
  CHAIN("chain"),
  STORAGE_NODE("storageNode"),
  BARE_STORAGE_NODE("bareStorageNode"),
  BUNDLE("bundle"),
  BRIDGE("bridge"),
  ALARM("alarm"),
  TIMER_DEVICE("timerDevice");

  private final String kind;

  Capabilities(String kind) {
    this.kind = kind;
  }

  public String kind() {
    return kind;
  }

  /** The object of this kind for a subject, such as one vat. */
  public Reference of(Object subject) {
    return Reference.to(new Kref.Service(kind, subject.toString()), kind);
  }

  /** The same, as a write-only device node. */
  public Reference device(Object subject) {
    return Reference.to(new Kref.Device(new Kref.Service(kind, subject.toString())), "device node");
  }

  /** The subject of a passable that is an object of this kind. */
  public Optional<String> subjectOf(Object passable) {
    return passable instanceof Reference reference
            && reference.slot() instanceof Kref.Service service
            && service.kind().equals(kind)
        ? Optional.of(service.subject())
        : Optional.empty();
  }
}
