package org.vatchain.node.monitor;

import com.google.common.collect.EvictingQueue;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.trace.StepJson;
import org.vatchain.cdp.Span;
import org.vatchain.cdp.text.Text;
import org.vatchain.kernel.api.BlockTrace;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Effect;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Resolution;
import org.vatchain.worker.protocol.VatId;

/**
 * The latest steps, grouped into calls. A call is a step that no other caused, such as a
 * transaction's message or the timer's alarm, together with all that followed from it.
 */
final class Calls {
  static final int STEPS_MAX = 40_000;
  static final int STEPS_SHOWN_MAX = 200;
  private static final int LISTED_MAX = 30;

  /** The timer may ring in every block, and must not crowd transactions out of the list. */
  private static final int LISTED_WITHOUT_RESULT_MAX = 3;

  /** How the result of a call stands. */
  enum State {
    NO_RESULT,
    PENDING,
    FULFILLED,
    REJECTED
  }

  /**
   * A step as it is shown.
   *
   * @param cause the id of the step whose effect it delivers
   * @param excerpt the start of the delivery's data, in smallcaps
   */
  record StepView(
      long id,
      @Nullable Long cause,
      long height,
      String vat,
      String name,
      long step,
      String type,
      String excerpt,
      @Nullable String fault,
      long computrons,
      boolean background,
      Span span) {}

  /** A call so far. */
  record Summary(StepView first, long steps, State state, String result) {}

  /** A call, with the steps of it that are nearest to one. */
  record Followed(Summary call, List<StepView> steps) {}

  /** A step as it is kept: nothing is formatted until somebody looks. */
  private record Kept(
      long id,
      @Nullable Long cause,
      long height,
      VatId vat,
      String name,
      long step,
      Class<?> type,
      String excerpt,
      @Nullable String fault,
      long computrons,
      boolean background,
      Span span) {

    StepView view() {
      return new StepView(
          id,
          cause,
          height,
          vat.toString(),
          name,
          step,
          StepJson.nameOf(type),
          Text.escape(excerpt),
          fault == null ? null : Text.escape(fault),
          computrons,
          background,
          span);
    }
  }

  private static final class Call {
    final Kept first;
    long steps;
    State state = State.NO_RESULT;
    String result = "";

    Call(Kept first) {
      this.first = first;
    }

    Summary summary() {
      return new Summary(first.view(), steps, state, Text.escape(result));
    }
  }

  /** Two rings, indexed by a step's id. */
  private final Kept[] steps = new Kept[STEPS_MAX];

  private final Call[] callOfStep = new Call[STEPS_MAX];
  private final Causes causes = new Causes();
  private final Map<PromiseRef, Call> pending = new LinkedHashMap<>();
  private final Queue<Call> latest = EvictingQueue.create(LISTED_MAX);
  private final Queue<Call> latestWithoutResult = EvictingQueue.create(LISTED_WITHOUT_RESULT_MAX);
  private long nextId;

  synchronized void add(long height, List<BlockTrace.Step> collected) {
    Map<String, String> labels = new HashMap<>();
    for (BlockTrace.Step step : collected) {
      add(height, step, labels.computeIfAbsent(step.vatName(), Steps::label));
    }
  }

  /** The calls that began with a message, the newest first. */
  synchronized List<Summary> latest() {
    return Stream.concat(latest.stream(), latestWithoutResult.stream())
        .sorted(Comparator.comparingLong(call -> -call.first.id()))
        .map(Call::summary)
        .toList();
  }

  /** The call that a step is part of, unless that step has been forgotten. */
  synchronized Optional<Followed> follow(VatId vat, long step) {
    return keptIds()
        .mapToObj(id -> steps[slot(id)])
        .filter(kept -> kept.step() == step && kept.vat().equals(vat))
        .findFirst()
        .map(this::follow);
  }

  private Followed follow(Kept chosen) {
    Call call = callOfStep[slot(chosen.id())];
    List<Kept> all =
        keptIds()
            .filter(id -> callOfStep[slot(id)] == call)
            .mapToObj(id -> steps[slot(id)])
            .toList();
    int from = Math.max(0, all.indexOf(chosen) - STEPS_SHOWN_MAX / 2);
    return new Followed(
        call.summary(), all.stream().skip(from).limit(STEPS_SHOWN_MAX).map(Kept::view).toList());
  }

  private void add(long height, BlockTrace.Step step, String label) {
    long id = nextId++;
    Delivery delivery = step.input().delivery();
    Long cause = causes.delivered(id, delivery);
    Kept kept =
        new Kept(
            id,
            cause,
            height,
            step.vat(),
            label,
            step.step(),
            delivery.getClass(),
            Steps.excerpt(delivery),
            Steps.fault(step),
            step.output().computrons(),
            step.background(),
            step.span());
    Call call =
        cause != null && id - cause <= STEPS_MAX ? callOfStep[slot(cause)] : begin(kept, delivery);
    call.steps++;
    steps[slot(id)] = kept;
    callOfStep[slot(id)] = call;

    if (kept.fault() != null && delivery.message() != null) {
      settle(delivery.message().result(), State.REJECTED, kept.fault());
    }
    for (Effect effect : step.output().effects()) {
      causes.performed(id, effect);
      if (effect instanceof Effect.Resolve resolve) {
        resolve.resolutions().forEach(this::settle);
      }
    }
  }

  private Call begin(Kept first, Delivery delivery) {
    Call call = new Call(first);
    if (delivery.message() != null) {
      if (delivery.message().result() == null) {
        latestWithoutResult.add(call);
      } else {
        latest.add(call);
        call.state = State.PENDING;
        pending.put(delivery.message().result(), call);
      }
      if (pending.size() > STEPS_MAX) {
        pending.remove(pending.keySet().iterator().next());
      }
    }
    return call;
  }

  private void settle(Resolution resolution) {
    State state = resolution.rejected() ? State.REJECTED : State.FULFILLED;
    settle(resolution.promise(), state, Steps.excerpt(resolution.data()));
  }

  private void settle(@Nullable PromiseRef promise, State state, String result) {
    Call call = pending.remove(promise);
    if (call != null) {
      call.state = state;
      call.result = result;
    }
  }

  private LongStream keptIds() {
    return LongStream.range(Math.max(0, nextId - STEPS_MAX), nextId);
  }

  private static int slot(long id) {
    return (int) (id % STEPS_MAX);
  }
}
