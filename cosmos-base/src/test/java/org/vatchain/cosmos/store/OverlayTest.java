package org.vatchain.cosmos.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.vatchain.cdp.Bytes;

class OverlayTest {
  private static final KeyRange ALL = new KeyRange(StoreMap.id(0), StoreMap.id(Long.MAX_VALUE));
  private static final Bytes VALUE = Bytes.of("value");
  private static final int MANY = 2000;

  private final Stored base = new Stored();
  private final Overlay overlay = new Overlay(base);

  @Test
  void listsWhatASortedSetWouldThroughTwoLayers() {
    Random random = new Random(1);
    for (int trial = 0; trial < 300; trial++) {
      Stored stored = new Stored();
      random.longs(40, 0, 60).forEach(key -> stored.keys.add(StoreMap.id(key)));
      Stored expected = new Stored();
      expected.keys.addAll(stored.keys);
      Overlay block = new Overlay(stored);
      for (int transaction = 0; transaction < 10; transaction++) {
        Overlay changes = new Overlay(block);
        for (int step = 0; step < 20; step++) {
          change(changes, expected, random);
          long from = random.nextInt(3) * random.nextLong(30);
          KeyRange range = new KeyRange(StoreMap.id(from), StoreMap.id(from + random.nextLong(70)));
          boolean reverse = random.nextInt(4) == 0;
          int limit = random.nextInt(10) == 0 ? Integer.MAX_VALUE : random.nextInt(5);

          assertThat(changes.keys(range, reverse, limit))
              .isEqualTo(expected.keys(range, reverse, limit));
        }
        changes.applyTo(block);
      }
    }
  }

  @Test
  void emptyingARangeFromItsStartReadsEachKeyOnlyAFewTimes() {
    LongStream.range(0, MANY).forEach(key -> base.keys.add(StoreMap.id(key)));

    for (long key = 0; key < MANY; key++) {
      assertThat(overlay.keys(ALL, false, 1)).containsExactly(StoreMap.id(key));
      overlay.remove(StoreMap.id(key));
    }
    for (int again = 0; again < MANY; again++) {
      assertThat(overlay.keys(ALL, false, 1)).isEmpty();
    }

    assertThat(base.keysRead).isLessThanOrEqualTo(3 * MANY);
  }

  @Test
  void changesBeyondTheKeysThatAreAskedForCostNoRead() {
    LongStream.range(0, MANY).forEach(key -> base.keys.add(StoreMap.id(key)));
    for (long key = 1; key < MANY; key += 2) {
      overlay.remove(StoreMap.id(key));
      overlay.put(StoreMap.id(MANY + key), VALUE);
    }

    assertThat(overlay.keys(ALL, false, 1)).containsExactly(StoreMap.id(0));
    assertThat(base.keysRead).isEqualTo(1);
  }

  private static void change(State state, Stored expected, Random random) {
    Bytes key = StoreMap.id(random.nextLong(60));
    if (random.nextInt(4) == 0) {
      state.put(key, VALUE);
      expected.keys.add(key);
    } else {
      state.remove(key);
      expected.keys.remove(key);
    }
  }

  private static final class Stored implements StateView {
    final NavigableSet<Bytes> keys = new TreeSet<>();
    int keysRead;

    @Override
    public @Nullable Bytes get(Bytes key) {
      return keys.contains(key) ? VALUE : null;
    }

    @Override
    public List<Bytes> keys(KeyRange range, boolean reverse, int limit) {
      NavigableSet<Bytes> within = keys.subSet(range.from(), true, range.to(), false);
      List<Bytes> read = (reverse ? within.descendingSet() : within).stream().limit(limit).toList();
      keysRead += read.size();
      return read;
    }
  }
}
