package org.vatchain.node.forensics;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.store.Change;
import org.vatchain.cdp.store.Checkpoint;
import org.vatchain.cdp.store.Head;
import org.vatchain.cdp.store.StoreReader;
import org.vatchain.kernel.api.Block;
import org.vatchain.node.forensics.Comparison.Pair;
import org.vatchain.node.forensics.Comparison.Step;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.vat.VatRecords;

/** Compares two nodes' copies of one vat, or of the kernel, step by step. */
final class StepDiff {
  private static final int KEYS_MAX = 20;

  private final Dialect dialect;
  private final StoreReader a;
  private final StoreReader b;

  /** Whether every step so far is known to have been the same. */
  private boolean sure = true;

  StepDiff(Dialect dialect, StoreReader a, StoreReader b) {
    this.dialect = dialect;
    this.a = a;
    this.b = b;
  }

  /**
   * The first of some steps that is seen to differ. The copies were equal before them.
   *
   * @param lastDiffers whether the hashes after the last are known to differ
   */
  Optional<Step> firstDifference(long first, long last, boolean lastDiffers) {
    for (long step = first; step <= last; step++) {
      Head headOnA = a.headAt(step);
      Head headOnB = b.headAt(step);
      if (headOnA != null && headOnA.equals(headOnB)) {
        sure = true;
        continue;
      }
      StepRemains onA = StepRemains.read(dialect, a, b, step);
      StepRemains onB = StepRemains.read(dialect, b, a, step);
      Step compared = compare(step, onA, onB);
      if (!compared.records().isEmpty()
          || !compared.keys().isEmpty()
          || (headOnA != null && headOnB != null)
          || (step == last && lastDiffers && sure)) {
        return Optional.of(compared);
      }
      sure &= onA.isWhole() && onB.isWhole();
    }
    return Optional.empty();
  }

  /** After finding nothing: whether that means the steps were the same. */
  boolean sawEverything() {
    return sure;
  }

  private Step compare(long step, StepRemains onA, StepRemains onB) {
    List<Pair> records = new ArrayList<>();
    pair("input", onA.input(), onB.input(), Object::toString).ifPresent(records::add);
    boolean sameInput = records.isEmpty();
    pair("output", onA.output(), onB.output(), Object::toString)
        .or(() -> pair("sends and resolutions", onA.acts(), onB.acts(), acts -> acts))
        .ifPresent(records::add);
    pair("transcript", onA.transcript(), onB.transcript(), StepDiff::describeEntries)
        .ifPresent(records::add);
    pair("heap snapshot", onA.heap(), onB.heap(), Checkpoint::toString).ifPresent(records::add);
    return new Step(
        step,
        describeInput(onA.input() == null ? onB.input() : onA.input()),
        sameInput,
        sure,
        records,
        keys(onA.writes(), onB.writes(), false),
        keys(onA.formerValues(), onB.formerValues(), true));
  }

  private static <T> Optional<Pair> pair(
      String what, @Nullable T onA, @Nullable T onB, Function<T, String> describe) {
    return onA == null || onB == null || onA.equals(onB)
        ? Optional.empty()
        : Optional.of(Shown.pair(what, describe.apply(onA), describe.apply(onB), ""));
  }

  /** The vat's own keys come first: the rest is bookkeeping, which follows from them. */
  private List<Pair> keys(
      @Nullable List<Change> onA, @Nullable List<Change> onB, boolean onlyInBoth) {
    if (onA == null || onB == null) {
      return List.of();
    }
    Map<Bytes, Change> byKeyOnA = byKey(onA);
    Map<Bytes, Change> byKeyOnB = byKey(onB);
    Set<Bytes> keys =
        onlyInBoth
            ? Sets.intersection(byKeyOnA.keySet(), byKeyOnB.keySet())
            : Sets.union(byKeyOnA.keySet(), byKeyOnB.keySet());
    return keys.stream()
        .filter(key -> !Objects.equals(byKeyOnA.get(key), byKeyOnB.get(key)))
        .sorted(
            Comparator.<Bytes, Boolean>comparing(key -> !VatRecords.isInVatstore(key))
                .thenComparing(Comparator.naturalOrder()))
        .limit(KEYS_MAX)
        .map(
            key ->
                Shown.pair(
                    dialect.key(key),
                    describeChange(byKeyOnA.get(key)),
                    describeChange(byKeyOnB.get(key)),
                    "(not written)"))
        .toList();
  }

  private static Map<Bytes, Change> byKey(List<Change> changes) {
    return changes.stream()
        .collect(Collectors.toMap(Change::key, change -> change, (earlier, later) -> earlier));
  }

  private @Nullable String describeChange(@Nullable Change change) {
    if (change == null) {
      return null;
    }
    Bytes value = change.value();
    return value == null ? "(absent)" : dialect.value(change.key(), value);
  }

  private static String describeEntries(List<Bytes> entries) {
    return String.join(" ", Lists.transform(entries, Bytes::escaped));
  }

  private static String describeInput(@Nullable Object input) {
    if (input instanceof VatInput vat) {
      return Shown.delivery(vat.delivery());
    }
    return input instanceof Block block
        ? "block " + block.height() + ", with " + block.actions().size() + " actions"
        : "(no longer kept)";
  }
}
