package org.vatchain.app.query;

import org.jspecify.annotations.Nullable;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.store.StoreView;

/** One query's height. The view of the store opens on first use, and closes with the context. */
final class QueryContext implements AutoCloseable {
  private final Chain chain;
  private long height;
  private @Nullable StoreView view;

  /** A height of 0 is the latest. */
  QueryContext(Chain chain, long height) {
    this.chain = chain;
    this.height = height;
  }

  StoreView state() {
    if (view == null) {
      view = chain.view(height);
    }
    return view;
  }

  /** For a request that has a height of its own, which counts unless it is 0. */
  StoreView stateAt(long requested) {
    height = requested == 0 ? height : requested;
    return state();
  }

  /** The height that the answer is from. */
  long height() {
    return view == null ? chain.tip().height() : view.height();
  }

  @Override
  public void close() {
    if (view != null) {
      view.close();
    }
  }
}
