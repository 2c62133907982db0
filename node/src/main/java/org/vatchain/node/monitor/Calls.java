package org.vatchain.node.monitor;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Iterables;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.chain.CommittedBlock;
import org.vatchain.app.trace.StepJson;
import org.vatchain.cdp.text.Json;
import org.vatchain.kernel.api.BlockTrace;
import org.vatchain.kernel.api.Report;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Effect;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Message;
import org.vatchain.worker.protocol.Resolution;
import org.vatchain.worker.protocol.VatId;

/** Groups the steps of blocks into calls, and learns how each of those ends. */
final class Calls {
  private static final int PENDING_MAX = RecentSteps.STEPS_MAX;
  private static final Pattern STEP_ID = Pattern.compile("(v[0-9]+)/([0-9]{1,18})");

  /** The sender in a transaction's first argument, whose keys are sorted. */
  private static final Pattern SENDER =
      Pattern.compile(
          "#\\[\"[^\"]*\",\\[\\{\"funds\":\\[[^]]*],\"height\":\"\\+\\d+\",\"sender\":\"(\\w+)\"");

  /** A call, with some of its steps and what they wrote. */
  record Followed(
      TracedCall.Summary call, List<RecentSteps.View> steps, List<TracedCall.Line> lines) {}

  /** What has lately happened to a vat, the newest first. */
  record VatHistory(List<TracedCall.Summary> changes, List<RecentSteps.View> steps) {}

  private final RecentSteps steps = new RecentSteps();
  private final CallList list = new CallList();
  private final Causes causes = new Causes();

  /** By the id of an action, which the host will settle, or else by the promise of the result. */
  private final Map<Object, TracedCall> pending = new LinkedHashMap<>();

  private long height;
  private long lastNumber;

  synchronized void add(CommittedBlock block) {
    height = block.height();
    Map<String, String> labels = new HashMap<>();
    for (BlockTrace.Step step : block.steps()) {
      add(step, labels.computeIfAbsent(step.vatName(), Steps::label));
    }
    Map<String, TracedCall> endings = end(block.output().reports());
    Settlement.allIn(block).forEach(settlement -> settle(settlement, endings));
    list.trim();
  }

  /** Lists a version of a vat that never reached the chain. */
  synchronized void addMistake(String name, String text) {
    String id = TracedCall.MISTAKE + "/" + (lastNumber + 1);
    TracedCall call = listed(id, TracedCall.MISTAKE, "", Steps.label(name), true, "");
    list.update(call, () -> call.settle(false, text));
    list.trim();
  }

  synchronized CallList.Page search(CallList.Kind kind, String words, long before) {
    return list.search(kind, words, before);
  }

  /** The call with this id, or the one that such a step is part of, unless it is forgotten. */
  synchronized Optional<Followed> follow(String id) {
    Matcher step = STEP_ID.matcher(id);
    Optional<RecentSteps.Kept> chosen =
        step.matches()
            ? VatId.parse(step.group(1))
                .flatMap(it -> steps.find(it, Long.parseLong(step.group(2))))
            : Optional.empty();
    long nearId = chosen.map(RecentSteps.Kept::id).orElse(0L);
    return chosen
        .map(RecentSteps.Kept::call)
        .or(() -> list.find(id))
        .map(call -> new Followed(call.whole(), steps.of(call, nearId), call.lines()));
  }

  synchronized VatHistory historyOf(String vat, String name) {
    return new VatHistory(list.changesOf(vat, name), steps.latestOf(vat));
  }

  private void add(BlockTrace.Step step, String label) {
    long id = steps.nextId();
    Delivery delivery = step.input().delivery();
    Long cause = causes.delivered(id, delivery);
    TracedCall call = steps.callOf(cause).orElseGet(() -> begin(step, label));
    String fault = Steps.fault(step);
    steps.add(
        new RecentSteps.Kept(
            id,
            cause,
            call,
            height,
            step.vat(),
            label,
            step.step(),
            delivery.getClass(),
            Steps.excerpt(Steps.data(delivery)),
            fault == null ? null : Steps.excerpt(fault),
            step.output().computrons(),
            step.background(),
            step.span()));
    call.count(step.output().computrons());
    if (!step.output().console().isEmpty()) {
      list.update(call, () -> call.log(id, step.output().console()));
    }
    if (call.origin.change() && cause == null) {
      list.update(call, () -> call.settle(fault == null, requireNonNullElse(fault, "")));
    } else if (fault != null && delivery.message() != null) {
      settle(delivery.message().result(), false, () -> fault);
    }
    for (Effect effect : step.output().effects()) {
      causes.performed(id, effect);
      if (effect instanceof Effect.Resolve resolve) {
        for (Resolution each : resolve.resolutions()) {
          settle(each.promise(), !each.rejected(), () -> Steps.text(each.data(), each.rejected()));
        }
      }
    }
  }

  private TracedCall begin(BlockTrace.Step step, String label) {
    Delivery delivery = step.input().delivery();
    Message message = delivery.message();
    String action = step.action();
    boolean change = message == null && (delivery.program() != null || action != null);
    Object awaited = action != null ? action : message == null ? null : message.result();
    TracedCall.Origin origin =
        new TracedCall.Origin(
            requireNonNullElse(action, step.vat() + "/" + step.step()),
            StepJson.nameOf(delivery.getClass()),
            step.vat().toString(),
            label,
            height,
            change);
    String data = Steps.data(delivery);
    TracedCall call =
        new TracedCall(
            ++lastNumber,
            origin,
            data,
            awaited == null ? TracedCall.State.NO_RESULT : TracedCall.State.PENDING);
    if (action != null) {
      Matcher sender = SENDER.matcher(data);
      call.attribute(action, sender.lookingAt() ? sender.group(1) : "");
    }
    if (change || message != null) {
      list.add(call);
    } else {
      call.shrink();
    }
    if (awaited != null) {
      pending.put(awaited, call);
    }
    if (pending.size() > PENDING_MAX) {
      pending.remove(pending.keySet().iterator().next());
    }
    return call;
  }

  /** Lists the vats that have ended, and gives those calls by the vats' ids and names. */
  private Map<String, TracedCall> end(List<Report> reports) {
    Map<String, TracedCall> endings = new HashMap<>();
    Set<String> ids = new HashSet<>();
    for (Report.VatEnded ended : Iterables.filter(reports, Report.VatEnded.class)) {
      String vat = ended.id().toString();
      TracedCall call =
          listed(vat + "/end", TracedCall.END, vat, Steps.label(ended.name()), true, "");
      list.update(call, () -> call.settle(true, ended.reason()));
      ids.add(vat);
      endings.put(vat, call);
      endings.put(ended.name(), call);
    }
    if (!ids.isEmpty()) {
      // The kernel rejects these promises itself, in no step.
      List.copyOf(pending.entrySet()).stream()
          .filter(
              it -> it.getKey() instanceof PromiseRef && ids.contains(it.getValue().origin.vat()))
          .forEach(it -> settle(it.getKey(), false, () -> "vat terminated"));
    }
    return endings;
  }

  private void settle(Settlement settlement, Map<String, TracedCall> endings) {
    TracedCall call = pending.remove(settlement.action());
    boolean change = settlement.method().isEmpty();
    if (call == null && change && settlement.fulfilled()) {
      Optional.ofNullable(endings.get(settlement.vat()))
          .ifPresent(ending -> ending.attribute(settlement.action(), settlement.sender()));
    } else if (call != null || !settlement.vat().isEmpty()) {
      TracedCall settled = requireNonNullElseGet(call, () -> withoutSteps(settlement));
      settled.attribute(settlement.action(), settlement.sender());
      list.update(settled, () -> settled.settle(settlement.fulfilled(), settlement.result()));
    }
  }

  /** Lists an action that no vat took, or whose first step came before this node started. */
  private TracedCall withoutSteps(Settlement settlement) {
    boolean change = settlement.method().isEmpty();
    return listed(
        settlement.action(),
        change ? "change" : "deliver",
        VatId.parse(settlement.vat()).isPresent() ? settlement.vat() : "",
        Steps.label(settlement.vat()),
        change,
        change ? "" : "#[" + Json.string(settlement.method()) + ",[...]]");
  }

  private void settle(@Nullable Object awaited, boolean fulfilled, Supplier<String> result) {
    TracedCall call = pending.remove(awaited);
    if (call != null) {
      list.update(call, () -> call.settle(fulfilled, result.get()));
    }
  }

  private TracedCall listed(
      String id, String type, String vat, String name, boolean change, String data) {
    TracedCall.Origin origin = new TracedCall.Origin(id, type, vat, name, height, change);
    TracedCall call = new TracedCall(++lastNumber, origin, data, TracedCall.State.PENDING);
    list.add(call);
    return call;
  }
}
