package org.vatchain.worker.javavat.runtime;

import org.vatchain.worker.javavat.Resolver;
import org.vatchain.worker.javavat.Vat;
import org.vatchain.worker.javavat.Watcher;

/** Answers a call with whatever the promise that its method returned settles to. */
record Forwarder(Resolver resolver) implements Watcher<Object> {
  @Override
  public Class<Object> valueType() {
    return Object.class;
  }

  @Override
  public void onFulfilled(Vat vat, Object value) {
    vat.resolve(resolver, value);
  }

  @Override
  public void onRejected(Vat vat, Object reason) {
    ((Turn) vat).settle(resolver, true, reason);
  }
}
