package org.vatchain.cdp.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.Bytes;

class FoldTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7, 1000})
  void givesTheSameKeysWhateverTheWindow(int windowKeysMax) {
    Random random = new Random(windowKeysMax);
    for (int round = 0; round < 50; round++) {
      SortedMap<Bytes, Change> state = new TreeMap<>();
      Stream.generate(() -> change(random)).limit(30).forEach(each -> apply(state, each));
      List<Change> base = List.copyOf(state.values());
      List<Change> later = Stream.generate(() -> change(random)).limit(round).toList();
      later.forEach(each -> apply(state, each));

      List<Bytes> deltas = Lists.transform(later, each -> Change.encodeAll(List.of(each)));
      Fold fold = new Fold(base.iterator(), deltas, windowKeysMax);
      assertThat(Stream.generate(fold::next).takeWhile(Objects::nonNull).toList())
          .isEqualTo(state.values().stream().map(Fold.Digest::of).toList());
    }
  }

  private static Change change(Random random) {
    return new Change(
        Bytes.of("k" + random.nextInt(40)),
        random.nextInt(3) == 0 ? null : Bytes.of("v" + random.nextInt()));
  }

  private static void apply(Map<Bytes, Change> state, Change change) {
    state.compute(change.key(), (key, former) -> change.value() == null ? null : change);
  }
}
