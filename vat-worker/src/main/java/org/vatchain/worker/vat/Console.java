package org.vatchain.worker.vat;

import java.util.ArrayList;
import java.util.List;
import org.vatchain.worker.protocol.VatOutput.ConsoleLine;

/** What a vat logs in one step, cut off at a limit. */
final class Console {
  private static final int LINES_MAX = 1000;
  private static final int CHARACTERS_MAX = 256 << 10;

  private final List<ConsoleLine> lines = new ArrayList<>();
  private int charactersLeft = CHARACTERS_MAX;

  void add(String level, String text) {
    if (charactersLeft == 0) {
      return;
    }
    String kept = text.substring(0, Math.min(text.length(), charactersLeft));
    lines.add(new ConsoleLine(level, kept));
    charactersLeft = lines.size() == LINES_MAX ? 0 : charactersLeft - kept.length();
    if (charactersLeft == 0) {
      lines.add(new ConsoleLine("warn", "(the rest of this delivery's log is cut off)"));
    }
  }

  List<ConsoleLine> lines() {
    return lines;
  }
}
