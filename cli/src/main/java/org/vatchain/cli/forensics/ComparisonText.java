package org.vatchain.cli.forensics;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.vatchain.node.forensics.Comparison;
import org.vatchain.node.forensics.Comparison.Pair;
import org.vatchain.node.forensics.Comparison.Part;
import org.vatchain.node.forensics.Comparison.Step;

/** A comparison, for reading. Only its first part is shown in full: the rest mostly follow. */
final class ComparisonText {
  private static final int OTHER_PARTS_MAX = 10;

  private final List<String> lines = new ArrayList<>();

  private ComparisonText() {}

  static String of(Comparison comparison, String a, String b) {
    ComparisonText text = new ComparisonText();
    text.lines.add(comparison.summary());
    if (!comparison.agree()) {
      text.lines.addAll(List.of("", "a is " + a, "b is " + b));
      text.addParts(comparison.parts());
      if (!comparison.hostKeys().isEmpty()) {
        text.lines.addAll(List.of("", "the host"));
        text.addPairs("", comparison.hostKeys());
      }
      text.lines.add("");
      text.lines.addAll(comparison.next());
    }
    return String.join("\n", text.lines);
  }

  private void addParts(List<Part> parts) {
    for (Part part : Iterables.limit(parts, 1 + OTHER_PARTS_MAX)) {
      Step step = part.step();
      String who = part.id().equals(part.name()) ? part.id() : part.id() + " (" + part.name() + ")";
      lines.add("");
      if (step == null) {
        lines.add(who + ", " + part.describeSteps());
        Optional.ofNullable(part.unknown()).ifPresent(why -> lines.add("  " + why));
      } else {
        lines.add("%s, step %s: %s".formatted(who, step.number(), step.delivery()));
        addStep(step, part.equals(parts.get(0)));
      }
    }
    if (parts.size() > 1 + OTHER_PARTS_MAX) {
      lines.addAll(List.of("", "--output json lists all " + parts.size() + " that differ."));
    }
  }

  private void addStep(Step step, boolean inFull) {
    if (!step.sameInput()) {
      lines.add("  it was given another input, so the cause lies elsewhere");
    }
    if (!step.surelyFirst()) {
      lines.add("  an earlier step of this block may differ too: too little of them is kept");
    }
    if (inFull) {
      addPairs("before the step, ", step.keysBefore());
      addPairs("", step.keys());
      addPairs("", step.records());
    }
  }

  private void addPairs(String prefix, List<Pair> pairs) {
    for (Pair pair : pairs) {
      lines.addAll(
          List.of("  " + prefix + pair.what(), "    a: " + pair.a(), "    b: " + pair.b()));
    }
  }
}
