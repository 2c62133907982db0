package org.vatchain.cdp.store;

import com.google.common.collect.AbstractIterator;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Damage;

/** Reads the entries between two marks, a segment at a time, and checks their running hash. */
final class JournalReader extends AbstractIterator<Bytes> {
  private final LongFunction<List<Bytes>> entriesAfter;
  private final Mark end;
  private Mark position;

  /** An entry may be large, so none is kept once it has been read. */
  private final Deque<Bytes> segment = new ArrayDeque<>();

  /** {@code entriesAfter} gives some of the entries that follow the number given. */
  JournalReader(LongFunction<List<Bytes>> entriesAfter, Mark start, Mark end) {
    this.entriesAfter = entriesAfter;
    this.position = start;
    this.end = end;
  }

  @Override
  protected @Nullable Bytes computeNext() {
    if (position.entries() == end.entries()) {
      return endOfData();
    }
    if (segment.isEmpty()) {
      segment.addAll(entriesAfter.apply(position.entries()));
    }
    if (segment.isEmpty()) {
      throw new Damage("a journal", "it ends at entry " + position.entries());
    }
    Bytes entry = segment.remove();
    position = position.after(entry);
    if (position.entries() == end.entries() && !position.equals(end)) {
      throw new Damage("a journal", "its entries do not match their hash");
    }
    return entry;
  }
}
