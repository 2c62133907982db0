package org.vatchain.node.monitor;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.vatchain.app.chain.Consoles;
import org.vatchain.cdp.text.Text;
import org.vatchain.worker.protocol.VatOutput;

/**
 * A step that no other caused, such as a transaction's message, with all that followed from it. Or
 * else something that befell a vat with no step, such as its end.
 */
final class TracedCall {
  static final String END = "end";
  static final String MISTAKE = "mistake";
  static final int TEXT_CHARS_MAX = 4000;
  private static final int LINES_MAX = 20;

  /** What one takes apart from its texts, as that many characters. */
  private static final int BARE_WEIGHT = 300;

  /** How its result stands. */
  enum State {
    NO_RESULT,
    PENDING,
    FULFILLED,
    REJECTED
  }

  /**
   * What it began with.
   *
   * @param id an action's id, or else one like {@code v7/12}, for a vat and its step
   * @param type that of its first delivery, {@link #END} or {@link #MISTAKE}
   * @param vat empty if only the name is known
   * @param change whether it was to change the vat itself, and is no message
   */
  record Origin(String id, String type, String vat, String name, long height, boolean change) {}

  /** A line that one of its steps wrote. */
  record Line(long stepId, String level, String text) {}

  /**
   * A call so far.
   *
   * @param number rises from call to call
   * @param data the message or the parameters, in smallcaps
   * @param result plain JSON, or the text of an error
   */
  record Summary(
      long number,
      @JsonUnwrapped Origin origin,
      String action,
      String sender,
      String data,
      long steps,
      long computrons,
      State state,
      String result) {}

  final long number;
  final Origin origin;
  private final List<Line> lines = new ArrayList<>(0);
  private String action = "";
  private String sender = "";
  private String data;
  private long steps;
  private long computrons;
  private State state;
  private String result = "";

  TracedCall(long number, Origin origin, String data, State state) {
    this.number = number;
    this.origin = origin;
    this.data = Text.shorten(data, TEXT_CHARS_MAX);
    this.state = state;
  }

  State state() {
    return state;
  }

  void attribute(String newAction, String newSender) {
    action = newAction;
    sender = newSender.isEmpty() ? sender : newSender;
  }

  void count(long stepComputrons) {
    steps++;
    computrons += stepComputrons;
  }

  void log(long stepId, List<VatOutput.ConsoleLine> written) {
    for (VatOutput.ConsoleLine line : Iterables.limit(written, LINES_MAX - lines.size())) {
      lines.add(new Line(stepId, Steps.label(line.level()), Consoles.shown(line.text())));
    }
  }

  void settle(boolean fulfilled, String text) {
    state = fulfilled ? State.FULFILLED : State.REJECTED;
    result = Text.shorten(text, TEXT_CHARS_MAX);
  }

  /** Keeps no more of its texts than a step does. */
  void shrink() {
    lines.clear();
    data = Steps.excerpt(data);
    result = Steps.excerpt(result);
  }

  int weight() {
    int logged = lines.stream().mapToInt(line -> line.text().length()).sum();
    return BARE_WEIGHT + data.length() + result.length() + logged;
  }

  /** Whether a word, in lower case, is in any of its texts. */
  boolean mentions(String word) {
    return Stream.of(origin.type(), origin.vat(), origin.name(), action, sender, data, result)
        .anyMatch(text -> Ascii.toLowerCase(text).contains(word));
  }

  List<Line> lines() {
    return List.copyOf(lines);
  }

  Summary whole() {
    return summary(data, result);
  }

  Summary brief() {
    return summary(Steps.excerpt(data), Steps.excerpt(result));
  }

  private Summary summary(String shownData, String shownResult) {
    return new Summary(
        number,
        origin,
        action,
        sender,
        Text.escape(shownData),
        steps,
        computrons,
        state,
        Text.escape(shownResult));
  }
}
