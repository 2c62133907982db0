package org.vatchain.node.monitor;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.trace.StepJson;
import org.vatchain.cdp.Span;
import org.vatchain.cdp.text.Text;
import org.vatchain.worker.protocol.VatId;

/** The latest steps, each with the call that it is part of. */
final class RecentSteps {
  static final int STEPS_MAX = 40_000;
  static final int SHOWN_MAX = 200;
  private static final int OF_VAT_MAX = 20;

  /**
   * A step as it is shown.
   *
   * @param cause the id of the step whose effect it delivers
   * @param data the start of the delivery's data, in smallcaps
   */
  record View(
      long id,
      @Nullable Long cause,
      long height,
      String vat,
      String name,
      long step,
      String type,
      String data,
      @Nullable String fault,
      long computrons,
      boolean background,
      Span span) {}

  /** A step as it is kept: nothing is formatted until somebody looks. */
  record Kept(
      long id,
      @Nullable Long cause,
      TracedCall call,
      long height,
      VatId vat,
      String name,
      long step,
      Class<?> type,
      String data,
      @Nullable String fault,
      long computrons,
      boolean background,
      Span span) {
    private View view() {
      return new View(
          id,
          cause,
          height,
          vat.toString(),
          name,
          step,
          StepJson.nameOf(type),
          Text.escape(data),
          fault == null ? null : Text.escape(fault),
          computrons,
          background,
          span);
    }
  }

  /** A ring, indexed by a step's id. */
  private final Kept[] steps = new Kept[STEPS_MAX];

  private long nextId;

  long nextId() {
    return nextId;
  }

  void add(Kept step) {
    steps[slot(nextId++)] = step;
  }

  Optional<TracedCall> callOf(@Nullable Long id) {
    return id == null || nextId - id > STEPS_MAX
        ? Optional.empty()
        : Optional.of(steps[slot(id)].call());
  }

  Optional<Kept> find(VatId vat, long step) {
    return newestFirst().filter(kept -> kept.step() == step && kept.vat().equals(vat)).findFirst();
  }

  /** The steps of a call that are nearest to the one with this id. */
  List<View> of(TracedCall call, long nearId) {
    List<Kept> all = Lists.reverse(newestFirst().filter(kept -> kept.call() == call).toList());
    long earlier = all.stream().filter(kept -> kept.id() < nearId).count();
    return all.stream()
        .skip(Math.max(0, earlier - SHOWN_MAX / 2))
        .limit(SHOWN_MAX)
        .map(Kept::view)
        .toList();
  }

  List<View> latestOf(String vat) {
    Optional<VatId> id = VatId.parse(vat);
    return newestFirst()
        .filter(kept -> id.isPresent() && kept.vat().equals(id.get()))
        .limit(OF_VAT_MAX)
        .map(Kept::view)
        .toList();
  }

  private Stream<Kept> newestFirst() {
    return LongStream.rangeClosed(1, Math.min(nextId, STEPS_MAX))
        .mapToObj(back -> steps[slot(nextId - back)]);
  }

  private static int slot(long id) {
    return (int) (id % STEPS_MAX);
  }
}
