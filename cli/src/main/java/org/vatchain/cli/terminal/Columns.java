package org.vatchain.cli.terminal;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Rows of text in aligned columns. */
public final class Columns {
  private final List<List<String>> rows = new ArrayList<>();

  /** A table whose first row is {@code cells}, usually the headings. */
  public Columns(Object... cells) {
    add(cells);
  }

  public void add(Object... cells) {
    rows.add(Arrays.stream(cells).map(cell -> Printable.oneLine(cell.toString())).toList());
  }

  @Override
  public String toString() {
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        widths[column] = Math.max(widths[column], row.get(column).length());
      }
    }
    return rows.stream().map(row -> align(row, widths)).collect(Collectors.joining("\n"));
  }

  private static String align(List<String> row, int[] widths) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < row.size(); column++) {
      line.append(Strings.padEnd(row.get(column), widths[column] + 2, ' '));
    }
    return line.toString().stripTrailing();
  }
}
