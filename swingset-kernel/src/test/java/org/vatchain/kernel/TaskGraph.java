package org.vatchain.kernel;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.TreeMap;
import org.vatchain.kernel.api.BlockTrace;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Effect;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.VatId;

/**
 * A serial run as tasks: each step of a vat, and the kernel's work from that step to the next. The
 * kernel's tasks form a chain, and a step waits for the one of them that submitted it.
 */
final class TaskGraph {
  private static final class Node {
    final int order;
    final String owner;
    final long micros;
    final List<Node> needs = new ArrayList<>();
    final List<Node> frees = new ArrayList<>();
    int waitsFor;
    long end;

    Node(int order, String owner, long micros) {
      this.order = order;
      this.owner = owner;
      this.micros = micros;
    }
  }

  private final List<Node> nodes = new ArrayList<>();
  private final Map<VatId, List<Node>> stepsByVat = new HashMap<>();

  /**
   * The kernel's task that last routed a send with this result, its resolution or a subscription.
   */
  private final Map<Kref, Node> lastRouted = new HashMap<>();

  private final Map<Kref, Kref> firstTargets = new HashMap<>();

  TaskGraph(List<BlockTrace.Step> steps, int windowSize) {
    Node kernel = add("kernel", 0);
    for (int i = 0; i < steps.size(); i++) {
      BlockTrace.Step step = steps.get(i);
      Node ran = add(step.vatName(), step.span().micros());
      List<Node> earlier = stepsByVat.computeIfAbsent(step.vat(), unused -> new ArrayList<>());
      causesOf(step.input().delivery(), kernel).forEach(cause -> link(cause, ran));
      if (!earlier.isEmpty()) {
        link(Iterables.getLast(earlier), ran);
      }
      if (earlier.size() >= windowSize) {
        link(nodes.get(earlier.get(earlier.size() - windowSize).order + 1), ran);
      }
      earlier.add(ran);

      long ended = step.span().startMicros() + step.span().micros();
      Node routed =
          add("kernel", i + 1 == steps.size() ? 0 : steps.get(i + 1).span().startMicros() - ended);
      link(kernel, routed);
      link(ran, routed);
      step.output().effects().forEach(effect -> noteRouted(effect, routed));
      kernel = routed;
    }
  }

  /** How long the run takes if each free core takes the ready task that is needed first. */
  long micros(int cores) {
    PriorityQueue<Node> ready = new PriorityQueue<>(Comparator.comparingInt(node -> node.order));
    PriorityQueue<Node> running = new PriorityQueue<>(Comparator.comparingLong(node -> node.end));
    nodes.forEach(node -> node.waitsFor = node.needs.size());
    ready.add(nodes.get(0));
    long now = 0;
    while (!ready.isEmpty() || !running.isEmpty()) {
      while (!ready.isEmpty() && running.size() < cores) {
        Node next = ready.remove();
        next.end = now + next.micros;
        running.add(next);
      }
      Node done = running.remove();
      now = done.end;
      done.frees.stream().filter(freed -> --freed.waitsFor == 0).forEach(ready::add);
    }
    return now;
  }

  /** Who has the largest part of the longest chain of tasks, and how large that is. */
  String bottleneck() {
    long total = micros(Integer.MAX_VALUE);
    Map<String, Long> parts = new TreeMap<>();
    for (Node node = Iterables.getLast(nodes);
        !node.needs.isEmpty();
        node = Collections.max(node.needs, Comparator.comparingLong(need -> need.end))) {
      parts.merge(node.owner.replaceAll("[0-9]+$", "N"), node.micros, Long::sum);
    }
    Map.Entry<String, Long> largest =
        Collections.max(parts.entrySet(), Map.Entry.comparingByValue());
    return "%s %s%%, kernel %s%%"
        .formatted(
            largest.getKey(), 100 * largest.getValue() / total, 100 * parts.get("kernel") / total);
  }

  /** Where the trace does not tell, the cause is taken to be the kernel's latest task. */
  private List<Node> causesOf(Delivery delivery, Node latest) {
    List<Kref> promises = new ArrayList<>();
    if (delivery instanceof Delivery.Deliver deliver) {
      promises.add(deliver.message().result());
      promises.add(firstTargets.get(deliver.message().result()));
    } else if (delivery instanceof Delivery.Notify notify) {
      promises.add(notify.resolutions().get(0).promise());
    }
    List<Node> causes = promises.stream().map(lastRouted::get).filter(Objects::nonNull).toList();
    return causes.isEmpty() ? List.of(latest) : causes;
  }

  private void noteRouted(Effect effect, Node routed) {
    if (effect instanceof Effect.Send send && send.message().result() != null) {
      lastRouted.put(send.message().result(), routed);
      firstTargets.put(send.message().result(), send.message().target());
    } else if (effect instanceof Effect.Resolve resolve) {
      resolve.resolutions().forEach(resolution -> lastRouted.put(resolution.promise(), routed));
    } else if (effect instanceof Effect.Subscribe subscribe) {
      lastRouted.put(subscribe.promise(), routed);
    }
  }

  private Node add(String owner, long micros) {
    nodes.add(new Node(nodes.size(), owner, micros));
    return Iterables.getLast(nodes);
  }

  private static void link(Node first, Node then) {
    first.frees.add(then);
    then.needs.add(first);
  }
}
