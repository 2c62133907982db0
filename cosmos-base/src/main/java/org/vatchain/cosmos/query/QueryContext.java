package org.vatchain.cosmos.query;

import java.util.OptionalLong;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.vatchain.cosmos.store.StoreView;

/** One query's height. The view of the store opens on first use, and closes with the context. */
public final class QueryContext implements AutoCloseable {
  private final LongFunction<StoreView> views;
  private long height;
  private @Nullable StoreView view;

  /** A height of 0 is the latest. */
  public QueryContext(LongFunction<StoreView> views, long height) {
    this.views = views;
    this.height = height;
  }

  public StoreView state() {
    if (view == null) {
      view = views.apply(height);
    }
    return view;
  }

  /** For a request that has a height of its own, which counts unless it is 0. */
  public StoreView stateAt(long requested) {
    height = requested == 0 ? height : requested;
    return state();
  }

  /** The height that the answer is from, if it is from the state at all. */
  public OptionalLong height() {
    return view == null ? OptionalLong.empty() : OptionalLong.of(view.height());
  }

  @Override
  public void close() {
    if (view != null) {
      view.close();
    }
  }
}
