package org.vatchain.node.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.vatchain.app.testing.Traces;
import org.vatchain.kernel.api.BlockTrace;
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
    assertThat(calls.latest()).extracting(Calls.Summary::state).containsOnly(Calls.State.PENDING);

    add(
        traces.step(2, deliver(ask), new Outcome.Undone(fault)),
        traces.step(1, new Delivery.Notify(fulfil(bid)), new Effect.Resolve(fulfil(buy))),
        traces.step(1, new Delivery.Notify(reject(ask)), new Effect.Resolve(reject(sell))));

    assertThat(path(2, 1)).containsExactly("0 after null", "2 after 0", "4 after 2");
    assertThat(path(1, 4)).containsExactly("1 after null", "3 after 1", "5 after 3");
    assertThat(calls.latest())
        .extracting(Calls.Summary::state)
        .containsExactly(Calls.State.REJECTED, Calls.State.FULFILLED);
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
    int steps = Calls.STEPS_MAX + 1000;
    Message again = message(root(1), "x".repeat(10_000), null);
    IntStream.range(0, steps)
        .forEach(unused -> add(traces.step(1, deliver(again), new Effect.Send(again))));

    assertThat(calls.follow(new VatId(1), 1000)).isEmpty();
    Calls.Followed followed = calls.follow(new VatId(1), 5000).orElseThrow();
    assertThat(followed.call().steps()).isEqualTo(steps);
    assertThat(followed.steps())
        .hasSize(Calls.STEPS_SHOWN_MAX)
        .anyMatch(step -> step.step() == 5000)
        .allMatch(step -> step.excerpt().length() <= 200);
  }

  private void add(BlockTrace.Step... block) {
    calls.add(1, List.of(block));
  }

  private List<String> path(int vat, long step) {
    return calls.follow(new VatId(vat), step).orElseThrow().steps().stream()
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
