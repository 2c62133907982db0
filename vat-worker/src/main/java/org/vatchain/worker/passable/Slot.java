package org.vatchain.worker.passable;

/** The name of an object, promise or device, as the kernel or one vat knows it. */
public interface Slot {
  boolean isPromise();
}
