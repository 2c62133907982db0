package org.vatchain.kernel.state;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.function.Consumer;

/**
 * A queue in the store. An empty one takes no key.
 *
 * @param <T> an item
 */
public final class Fifo<T> {
  private final Counter head;
  private final Counter tail;
  private final KernelMap<Long, T> items;

  Fifo(Counter head, Counter tail, KernelMap<Long, T> items) {
    this.head = head;
    this.tail = tail;
    this.items = items;
  }

  public long size() {
    return tail.get() - head.get();
  }

  public boolean isEmpty() {
    return size() == 0;
  }

  public void add(T item) {
    items.insert(tail.add(1) - 1, item);
  }

  public void addFirst(T item) {
    items.insert(head.add(-1), item);
  }

  /** The item that has {@code index} others before it. */
  public T get(long index) {
    return items.require(head.get() + index);
  }

  @CanIgnoreReturnValue
  public T remove() {
    T item = requireNonNull(items.remove(head.add(1) - 1));
    if (isEmpty()) {
      head.set(0);
      tail.set(0);
    }
    return item;
  }

  /** Removes every item, and hands each over before it removes the next. */
  public void drain(Consumer<T> taker) {
    while (!isEmpty()) {
      taker.accept(remove());
    }
  }

  public void forEach(Consumer<T> visitor) {
    for (long index = 0; index < size(); index++) {
      visitor.accept(get(index));
    }
  }
}
