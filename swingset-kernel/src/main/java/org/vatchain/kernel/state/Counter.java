package org.vatchain.kernel.state;

import com.google.errorprone.annotations.CanIgnoreReturnValue;

/** A number in the store. Zero takes no key. */
public final class Counter {
  private final Cell<Long> cell;

  Counter(Cell<Long> cell) {
    this.cell = cell;
  }

  public long get() {
    Long value = cell.get();
    return value == null ? 0 : value;
  }

  public void set(long value) {
    cell.set(value == 0 ? null : value);
  }

  /** Returns the new value. */
  @CanIgnoreReturnValue
  public long add(long amount) {
    set(Math.addExact(get(), amount));
    return get();
  }

  public void raiseTo(long value) {
    set(Math.max(get(), value));
  }
}
