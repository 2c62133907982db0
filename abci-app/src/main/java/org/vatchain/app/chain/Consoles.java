package org.vatchain.app.chain;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.vatchain.cdp.text.Text;
import org.vatchain.proto.v1.QueryConsoleResponse;
import org.vatchain.worker.protocol.VatOutput;

/** The latest console lines of the vats that wrote most recently. They live in memory alone. */
public final class Consoles {
  private static final int VATS_MAX = 100;
  private static final int LINE_CHARS_MAX = 2000;
  private static final int LINES_PER_VAT_MAX = 200;
  private static final int LINES_PER_ANSWER_MAX = 500;
  private static final int ERRORS_PER_ANSWER_MAX = 50;

  private final Map<String, Deque<QueryConsoleResponse.Line>> byVatId =
      new LinkedHashMap<>(16, 0.75f, true);
  private long lastSequence;

  /** A line's text as it is kept. Escaping can lengthen it sixfold, so it is cut twice. */
  public static String shown(String text) {
    return Text.shorten(Text.escape(Text.shorten(text, LINE_CHARS_MAX)), LINE_CHARS_MAX);
  }

  /** The latest lines after a sequence number, of a vat by name or id, or else of all. */
  public QueryConsoleResponse recent(String vat, long after) {
    return latest(LINES_PER_ANSWER_MAX, vat, line -> line.getSequence() > after);
  }

  /** The same, of the lines that give an error with its place. */
  public QueryConsoleResponse errors(String vat, long after) {
    return latest(
        ERRORS_PER_ANSWER_MAX,
        vat,
        line -> line.getSequence() > after && line.getLevel().equals(VatOutput.ConsoleLine.THROWN));
  }

  private synchronized QueryConsoleResponse latest(
      int linesMax, String vat, Predicate<QueryConsoleResponse.Line> wanted) {
    List<QueryConsoleResponse.Line> lines =
        byVatId.values().stream()
            .flatMap(Deque::stream)
            .filter(
                line ->
                    vat.isEmpty() || vat.equals(line.getVatId()) || vat.equals(line.getVatName()))
            .filter(wanted)
            .sorted(Comparator.comparingLong(QueryConsoleResponse.Line::getSequence))
            .toList();
    return QueryConsoleResponse.newBuilder()
        .addAllLines(lines.subList(Math.max(0, lines.size() - linesMax), lines.size()))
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
