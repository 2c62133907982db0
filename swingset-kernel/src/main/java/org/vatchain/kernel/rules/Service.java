package org.vatchain.kernel.rules;

/** One kind of object that the kernel serves itself, as it routes a message to it. */
public interface Service {
  /** Says that the service has kept the call's result, to settle it later. */
  Object LATER = new Object();

  /** Returns the passable result, or {@link #LATER}. {@link BadInput} rejects the call. */
  Object serve(ServiceCall call);
}
