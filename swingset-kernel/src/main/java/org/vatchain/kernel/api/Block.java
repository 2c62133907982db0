package org.vatchain.kernel.api;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;

/**
 * The input of one kernel step. The first step's block holds the {@link Action.Genesis}.
 *
 * @param timeMillis the consensus time, since 1970
 */
public record Block(long height, long timeMillis, List<Action> actions) {

  /** The same height and time, with other actions. */
  public Block with(List<Action> others) {
    return new Block(height, timeMillis, ImmutableList.copyOf(others));
  }

  /** The actions of each round. There is at least one. */
  public List<List<Action>> rounds() {
    return split(actions, Action.NextRound.class);
  }

  static <T> List<List<T>> split(List<T> items, Class<? extends T> separator) {
    List<List<T>> parts = new ArrayList<>();
    int from = 0;
    for (int i = 0; i <= items.size(); i++) {
      if (i == items.size() || separator.isInstance(items.get(i))) {
        parts.add(items.subList(from, i));
        from = i + 1;
      }
    }
    return parts;
  }
}
