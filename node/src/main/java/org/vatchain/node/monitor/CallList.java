package org.vatchain.node.monitor;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;

/**
 * The calls that can be searched. Each vat's messages, and its changes, have a shelf. The fullest
 * shelf makes room, so a busy vat pushes out only its own past.
 */
final class CallList {
  /** About 20,000 ordinary calls. */
  static final long WEIGHT_MAX = 8_000_000;

  static final int PAGE_SIZE = 50;

  /** The timer may ring in every block, and must not crowd transactions out of a page. */
  private static final int PAGE_WITHOUT_RESULT_MAX = 3;

  /** Which calls are wanted. */
  enum Kind {
    ALL,
    CHANGES,
    REJECTED,
    PENDING;

    private boolean has(TracedCall call) {
      return switch (this) {
        case ALL -> true;
        case CHANGES -> call.origin.change();
        case REJECTED -> call.state() == TracedCall.State.REJECTED;
        case PENDING -> call.state() == TracedCall.State.PENDING;
      };
    }
  }

  /** The newest first, and whether there are older ones. */
  record Page(List<TracedCall.Summary> calls, boolean more) {}

  /** A deployed vat's children, whose names have a dot, share their shelves. */
  private record ShelfName(String family, boolean change) {
    static ShelfName of(TracedCall call) {
      String name = call.origin.name();
      int dot = name.indexOf('.');
      return new ShelfName(dot < 0 ? name : name.substring(0, dot + 1), call.origin.change());
    }
  }

  private static final class Shelf {
    final Queue<TracedCall> calls = new ArrayDeque<>(1);
    long weight;
  }

  private final NavigableMap<Long, TracedCall> byNumber = new TreeMap<>();
  private final Map<String, TracedCall> byId = new HashMap<>();
  private final Map<ShelfName, Shelf> shelves = new HashMap<>();
  private long weight;

  void add(TracedCall call) {
    byNumber.put(call.number, call);
    byId.put(call.origin.id(), call);
    shelves.computeIfAbsent(ShelfName.of(call), unused -> new Shelf()).calls.add(call);
    weigh(call, call.weight());
  }

  /** Changes a call's texts, which stay short unless it is listed. */
  void update(TracedCall call, Runnable change) {
    int before = call.weight();
    change.run();
    if (byNumber.containsKey(call.number)) {
      weigh(call, call.weight() - before);
    } else {
      call.shrink();
    }
  }

  void trim() {
    while (weight > WEIGHT_MAX) {
      Shelf fullest = Collections.max(shelves.values(), Comparator.comparingLong(it -> it.weight));
      for (int left = 1 + fullest.calls.size() / 8; left > 0; left--) {
        TracedCall oldest = fullest.calls.remove();
        weigh(oldest, -oldest.weight());
        byNumber.remove(oldest.number);
        byId.remove(oldest.origin.id(), oldest);
        oldest.shrink();
        if (fullest.calls.isEmpty()) {
          shelves.remove(ShelfName.of(oldest));
        }
      }
    }
  }

  Optional<TracedCall> find(String id) {
    return Optional.ofNullable(byId.get(id));
  }

  /** The calls below a number that mention every one of the words. */
  Page search(Kind kind, String words, long before) {
    List<String> wanted = Splitter.on(' ').omitEmptyStrings().splitToList(Ascii.toLowerCase(words));
    List<TracedCall.Summary> found = new ArrayList<>();
    int withoutResult = 0;
    for (TracedCall call : byNumber.headMap(before, false).descendingMap().values()) {
      if (call.state() == TracedCall.State.NO_RESULT && !call.origin.change()) {
        withoutResult++;
        if (wanted.isEmpty() && withoutResult > PAGE_WITHOUT_RESULT_MAX) {
          continue;
        }
      }
      if (kind.has(call) && wanted.stream().allMatch(call::mentions)) {
        if (found.size() == PAGE_SIZE) {
          return new Page(found, true);
        }
        found.add(call.brief());
      }
    }
    return new Page(found, false);
  }

  /** The latest changes of the vat with this id, and of any with this name, the newest first. */
  List<TracedCall.Summary> changesOf(String vat, String name) {
    return byNumber.descendingMap().values().stream()
        .filter(call -> call.origin.change())
        .filter(call -> call.origin.vat().equals(vat) || call.origin.name().equals(name))
        .limit(PAGE_SIZE)
        .map(TracedCall::whole)
        .toList();
  }

  private void weigh(TracedCall call, long change) {
    requireNonNull(shelves.get(ShelfName.of(call))).weight += change;
    weight += change;
  }
}
