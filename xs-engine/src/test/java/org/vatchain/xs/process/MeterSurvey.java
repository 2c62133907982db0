package org.vatchain.xs.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingDouble;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Measures CPU time per computron, for each expression of {@code survey.js}. It takes minutes, so
 * it runs only when named: {@code mvn -Dquick -pl xs-engine -am test -Dtest=MeterSurvey}.
 */
class MeterSurvey {
  private static final double RATIO_MAX = 10;
  private static final long GLANCE_COMPUTRONS = 10_000_000;
  private static final long MEASURE_COMPUTRONS = 100_000_000;
  private static final int SUSPECTS = 60;

  private record Cost(String expression, double nanos) {}

  private final XsEngine engine = XsEngine.SECOND;
  private final ToyKernel kernel = new ToyKernel();
  private byte[] heap;

  @Test
  void nothingIsMuchSlowerThanAPlainLoop() throws Exception {
    List<String> calls;
    List<String> others;
    try (XsProcess process = engine.start()) {
      text(process, new String(XsEngine.resource("survey.js"), UTF_8));
      calls = Splitter.on('\n').splitToList(text(process, "survey.calls().join('\\n')"));
      others = Splitter.on('\n').splitToList(text(process, "survey.others.join('\\n')"));
      heap = XsProcessTest.heapOf(process);
    }
    List<String> suspects = new ArrayList<>(others);
    suspects.addAll(slowestAtAGlance(calls));

    double loop = measure("for (;;) {}", 10 * MEASURE_COMPUTRONS);
    List<Cost> costs = new ArrayList<>();
    for (String expression : suspects) {
      double nanos = measure(expression, MEASURE_COMPUTRONS);
      // A busy neighbour can only add time.
      for (int retry = 0; retry < 2 && nanos > 0.8 * RATIO_MAX * loop; retry++) {
        nanos = Math.min(nanos, measure(expression, MEASURE_COMPUTRONS));
      }
      costs.add(new Cost(expression, nanos));
    }
    costs.sort(comparingDouble(Cost::nanos).reversed());
    System.out.printf(
        "%d calls and %d other cases; a plain loop takes %.2f ns%n",
        calls.size(), others.size(), loop);
    for (Cost cost : costs) {
      System.out.printf("%6.1fx %s%n", cost.nanos() / loop, cost.expression());
    }
    assertThat(costs.get(0).nanos() / loop).isLessThan(RATIO_MAX);
  }

  /** Makes each call once, by the wall clock, and keeps the slowest call of each slow function. */
  private List<String> slowestAtAGlance(List<String> calls) {
    List<Cost> costs = new ArrayList<>();
    XsProcess process = restore();
    for (int i = 0; i < calls.size(); i++) {
      if (i > 0 && !functionOf(calls.get(i)).equals(functionOf(calls.get(i - 1)))) {
        process.close();
        process = restore();
      }
      long start = System.nanoTime();
      long computrons = GLANCE_COMPUTRONS;
      try {
        String script = "survey.once(" + i + ")";
        computrons = process.evaluate(script, GLANCE_COMPUTRONS, kernel).computrons();
      } catch (XsFault limit) {
        process.close();
        process = restore();
      }
      // The constant stands for the round trip, which would otherwise swamp a quick call.
      costs.add(new Cost(calls.get(i), (System.nanoTime() - start) / (computrons + 100_000.0)));
    }
    process.close();
    List<String> slowest = new ArrayList<>();
    costs.sort(comparingDouble(Cost::nanos).reversed());
    for (Cost cost : costs) {
      String function = functionOf(cost.expression());
      if (slowest.size() < SUSPECTS
          && slowest.stream().noneMatch(call -> functionOf(call).equals(function))) {
        slowest.add(cost.expression());
      }
    }
    return slowest;
  }

  /** Repeats an expression until a limit stops it. Returns nanoseconds of CPU per computron. */
  private double measure(String expression, long computrons) throws Exception {
    String script = "survey.forever(" + ToyKernel.quote(expression) + ")";
    CpuTime.Work untilStopped =
        process -> {
          process.evaluate(script, computrons, kernel);
          throw new AssertionError(expression + " does not compile");
        };
    return (double) CpuTime.nanos(restore(), untilStopped) / computrons;
  }

  private XsProcess restore() {
    XsProcess process = engine.restore(new ByteArrayInputStream(heap));
    text(process, "'ready'");
    return process;
  }

  private String text(XsProcess process, String script) {
    try {
      return new String(process.evaluate(script, Long.MAX_VALUE, kernel).result(), UTF_8);
    } catch (XsFault e) {
      throw new AssertionError(e);
    }
  }

  private static String functionOf(String call) {
    return call.substring(0, call.lastIndexOf('('));
  }
}
