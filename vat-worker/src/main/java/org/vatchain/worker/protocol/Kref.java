package org.vatchain.worker.protocol;

import org.vatchain.cdp.Hash;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.codec.Tag;
import org.vatchain.worker.passable.Slot;

/**
 * A kernel reference. Objects and promises are named by the vat that first mentioned them, from its
 * own counter, or by the kernel as origin 0. A name says nothing of who owns or decides it now.
 *
 * <p>The other kinds are the kernel's own. They say all there is to know of them, so they need no
 * table and are never counted.
 */
public sealed interface Kref extends Slot {
  Codec<Kref> CODEC = Codec.of(Kref.class);

  @Override
  default boolean isPromise() {
    return this instanceof PromiseRef;
  }

  @Tag(1)
  record ObjectRef(int origin, long serial) implements Kref {
    public static ObjectRef rootOf(VatId vat) {
      return new ObjectRef(vat.number(), 0);
    }

    @Override
    public String toString() {
      return "o" + origin + "." + serial;
    }
  }

  @Tag(2)
  record PromiseRef(int origin, long serial) implements Kref {
    @Override
    public String toString() {
      return "p" + origin + "." + serial;
    }
  }

  /** An object whose methods the kernel serves, such as the admin node of one vat. */
  @Tag(3)
  record Service(String kind, String subject) implements Kref {}

  /** A write-only device node. A call to it is a message to the service, with no result. */
  @Tag(4)
  record Device(Service service) implements Kref {
    /** Whether it writes to nothing, and only shows that its holder may have a service. */
    public boolean isToken() {
      return service.subject().isEmpty();
    }
  }

  /** A device node that stands for a bundle. The worker answers calls to it by itself. */
  @Tag(5)
  record Bundlecap(String id, Hash content) implements Kref {}
}
