package org.vatchain.xs.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.vatchain.cdp.Hash;

/**
 * A script on which stock XS differs between machines, errs, crashes, or outruns its meter.
 *
 * @param timed whether it is there to outrun the meter
 */
record Probe(String name, String script, String outcome, boolean timed) {
  /**
   * What a probe did.
   *
   * @param outcome its value, what it threw, or the kind of its fault
   * @param trace its computrons and the hash of the heap that it left
   */
  record Run(String outcome, String trace) {}

  static List<Probe> all() {
    return ToyKernel.parse(XsEngine.resource("probes.json"))
        .propertyStream()
        .map(
            entry ->
                new Probe(
                    entry.getKey(),
                    entry.getValue().path("script").asText(),
                    entry.getValue().path("outcome").asText(),
                    entry.getValue().path("timed").asBoolean()))
        .toList();
  }

  Run runOn(XsEngine engine) {
    try (XsProcess process = engine.start()) {
      return runIn(process);
    }
  }

  Run runIn(XsProcess process) {
    try {
      EngineReply reply = process.evaluate(script, ToyKernel.COMPUTRONS_MAX, new ToyKernel());
      Hash heap = Hash.of(XsProcessTest.heapOf(process));
      return new Run(new String(reply.result(), UTF_8), reply.computrons() + " " + heap);
    } catch (XsFault fault) {
      return new Run(fault.kind().name(), Long.toString(process.computronsUsed()));
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
