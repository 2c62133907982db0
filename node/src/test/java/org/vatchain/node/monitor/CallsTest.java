package org.vatchain.node.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.vatchain.app.testing.Traces;
import org.vatchain.kernel.api.BlockTrace;
import org.vatchain.kernel.api.Report;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Effect;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Message;
import org.vatchain.worker.protocol.Outcome;
import org.vatchain.worker.protocol.Resolution;
import org.vatchain.worker.protocol.VatId;

class CallsTest {
  private final Traces traces = new Traces();
  private final Calls calls = new Calls();

  @Test
  void interleavedCallsAreToldApartAcrossBlocks() {
    Message buy = message(root(1), "buy", new PromiseRef(0, 1));
    Message sell = message(root(1), "sell", new PromiseRef(0, 2));
    Message bid = message(root(2), "price", new PromiseRef(1, 1));
    Message ask = message(root(2), "price", new PromiseRef(1, 2));
    CapData fault = CapData.error("out of computrons");
    add(
        traces.step(1, deliver(buy), new Effect.Send(bid)),
        traces.step(1, deliver(sell), new Effect.Send(ask)),
        traces.step(2, deliver(bid), new Effect.Resolve(fulfil(bid))));
    assertThat(search(""))
        .extracting(TracedCall.Summary::state)
        .containsOnly(TracedCall.State.PENDING);

    add(
        traces.step(2, deliver(ask), new Outcome.Undone(fault)),
        traces.step(1, new Delivery.Notify(fulfil(bid)), new Effect.Resolve(fulfil(buy))),
        traces.step(1, new Delivery.Notify(reject(ask)), new Effect.Resolve(reject(sell))));

    assertThat(path(2, 1)).containsExactly("0 after null", "2 after 0", "4 after 2");
    assertThat(path(1, 4)).containsExactly("1 after null", "3 after 1", "5 after 3");
    assertThat(search(""))
        .extracting(call -> call.state() + " " + call.result())
        .containsExactly("REJECTED no", "FULFILLED \"done\"");
  }

  @Test
  void messagesWithNoResultAreMatchedInOrderAndThroughPromises() {
    Message ping = message(root(3), "ping", null);
    add(
        traces.step(1, new Delivery.Reap(), new Effect.Send(ping)),
        traces.step(2, new Delivery.Reap(), new Effect.Send(ping)),
        traces.step(
            2, new Delivery.Reap(), new Effect.Send(message(new PromiseRef(2, 1), "late", null))),
        traces.step(3, deliver(ping)),
        traces.step(3, deliver(message(root(3), "late", null))),
        traces.step(3, deliver(ping)));

    assertThat(path(3, 1)).containsExactly("0 after null", "3 after 0");
    assertThat(path(3, 2)).containsExactly("2 after null", "4 after 2");
    assertThat(path(3, 3)).containsExactly("1 after null", "5 after 1");
  }

  @Test
  void anEndlessCallForgetsItsOldStepsAndShowsOnlySome() {
    int steps = RecentSteps.STEPS_MAX + 1000;
    Message again = message(root(1), "x".repeat(10_000), null);
    IntStream.range(0, steps)
        .forEach(unused -> add(traces.step(1, deliver(again), new Effect.Send(again))));

    assertThat(calls.follow("v1/1000")).isEmpty();
    Calls.Followed followed = calls.follow("v1/5000").orElseThrow();
    assertThat(followed.call().steps()).isEqualTo(steps);
    assertThat(followed.steps())
        .hasSize(RecentSteps.SHOWN_MAX)
        .anyMatch(step -> step.step() == 5000)
        .allMatch(step -> step.data().length() <= 200);
  }

  @Test
  void aBusyVatPushesOutOnlyItsOwnCalls() {
    add(traces.step(1, deliver(message(root(1), "rare", new PromiseRef(0, 1)))));
    int many = (int) (2 * CallList.WEIGHT_MAX / TracedCall.TEXT_CHARS_MAX);
    for (int i = 0; i < many; i++) {
      String method = "often" + i + "_" + "x".repeat(10_000);
      add(traces.step(2, deliver(message(root(2), method, new PromiseRef(0, 2 + i)))));
    }

    assertThat(search("RARE vat")).hasSize(1);
    assertThat(search("often0_")).isEmpty();
    assertThat(calls.follow("v2/1").orElseThrow().call().data()).hasSize(200);
    assertThat(calls.follow("v2/" + many).orElseThrow().call().data())
        .hasSize(TracedCall.TEXT_CHARS_MAX);

    CallList.Page first = calls.search(CallList.Kind.PENDING, "", Long.MAX_VALUE);
    long last = Iterables.getLast(first.calls()).number();
    assertThat(first.more()).isTrue();
    assertThat(calls.search(CallList.Kind.ALL, "", last).calls())
        .hasSize(CallList.PAGE_SIZE)
        .allMatch(call -> call.number() < last);
  }

  @Test
  void aVatsEndRejectsWhatItWasToAnswer() {
    add(
        traces.step(1, deliver(message(root(1), "wait", new PromiseRef(9, 1)))),
        traces.step(2, deliver(message(root(2), "wait", new PromiseRef(9, 2)))));
    calls.add(LimitsTest.block(2, List.of(), List.of(new Report.VatEnded(new VatId(1), "a", "b"))));

    assertThat(search(""))
        .extracting(call -> call.origin().id() + " " + call.state() + " " + call.result())
        .containsExactly("v1/end FULFILLED b", "v2/1 PENDING ", "v1/1 REJECTED vat terminated");
  }

  private List<TracedCall.Summary> search(String words) {
    return calls.search(CallList.Kind.ALL, words, Long.MAX_VALUE).calls();
  }

  private void add(BlockTrace.Step... block) {
    calls.add(LimitsTest.block(1, List.of(block), List.of()));
  }

  private List<String> path(int vat, long step) {
    return calls.follow("v" + vat + "/" + step).orElseThrow().steps().stream()
        .map(shown -> shown.id() + " after " + shown.cause())
        .toList();
  }

  private static Kref root(int vat) {
    return ObjectRef.rootOf(new VatId(vat));
  }

  private static Message message(Kref target, String method, PromiseRef result) {
    return Message.of(target, method, List.of(), result);
  }

  private static Delivery deliver(Message message) {
    return new Delivery.Deliver(message, true);
  }

  private static List<Resolution> fulfil(Message message) {
    return List.of(new Resolution(message.result(), false, CapData.of("done")));
  }

  private static List<Resolution> reject(Message message) {
    return List.of(new Resolution(message.result(), true, CapData.error("no")));
  }
}
