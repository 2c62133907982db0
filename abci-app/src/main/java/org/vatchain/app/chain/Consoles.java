package org.vatchain.app.chain;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.vatchain.proto.v1.QueryConsoleResponse;

/** The latest console lines of the vats that wrote most recently. They live in memory alone. */
public final class Consoles {
  private static final int VATS_MAX = 100;
  private static final int LINES_PER_VAT_MAX = 200;
  private static final int LINES_PER_ANSWER_MAX = 500;

  private final Map<String, Deque<QueryConsoleResponse.Line>> byVatId =
      new LinkedHashMap<>(16, 0.75f, true);
  private long lastSequence;

  /** The latest lines after a sequence number, of a vat by name or id, or else of all. */
  public synchronized QueryConsoleResponse recent(String vat, long after) {
    List<QueryConsoleResponse.Line> lines =
        byVatId.values().stream()
            .flatMap(Deque::stream)
            .filter(
                line ->
                    vat.isEmpty() || vat.equals(line.getVatId()) || vat.equals(line.getVatName()))
            .filter(line -> line.getSequence() > after)
            .sorted(Comparator.comparingLong(QueryConsoleResponse.Line::getSequence))
            .toList();
    return QueryConsoleResponse.newBuilder()
        .addAllLines(lines.subList(Math.max(0, lines.size() - LINES_PER_ANSWER_MAX), lines.size()))
        .build();
  }

  synchronized void add(QueryConsoleResponse.Line.Builder line) {
    Deque<QueryConsoleResponse.Line> lines =
        byVatId.computeIfAbsent(line.getVatId(), id -> new ArrayDeque<>());
    lines.add(line.setSequence(++lastSequence).build());
    if (lines.size() > LINES_PER_VAT_MAX) {
      lines.remove();
    }
    if (byVatId.size() > VATS_MAX) {
      byVatId.remove(byVatId.keySet().iterator().next());
    }
  }
}
