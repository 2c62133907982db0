package org.vatchain.kernel.services;

import com.google.common.collect.ImmutableMap;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.rules.Capabilities;
import org.vatchain.kernel.rules.ServiceCall;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.MeterState;
import org.vatchain.worker.passable.Passable;

/**
 * Budgets of computrons. A vat whose step costs more than its meter has left, or whose meter is
 * closed, is ended.
 */
record Meters(KernelState state) {
  private static final long COUNT_MAX = 1_000_000;

  Object create(MeterState meter) {
    if (state.meterCount.get() >= COUNT_MAX) {
      throw new BadInput("the chain has " + COUNT_MAX + " meters, which is the limit; close some");
    }
    state.meterCount.add(1);
    long id = state.serial.add(1);
    state.meters.put(id, meter);
    return Capabilities.METER.of(id);
  }

  Object serve(ServiceCall call) {
    long id = Long.parseLong(call.subject());
    MeterState meter = state.meters.get(id);
    if (meter == null) {
      throw new BadInput("the meter is closed");
    }
    switch (call.method()) {
      case "get" -> {
        return meter.unlimited()
            ? ImmutableMap.of("remaining", "unlimited", "threshold", BigDecimal.ZERO)
            : ImmutableMap.of(
                "remaining",
                BigInteger.valueOf(meter.remaining()),
                "threshold",
                BigInteger.valueOf(meter.threshold()));
      }
      case "addRemaining" -> {
        if (call.natural(0) > Long.MAX_VALUE - meter.remaining()) {
          throw new BadInput("a meter holds less than 2^63 computrons");
        }
        state.meters.put(
            id,
            new MeterState(
                meter.unlimited(), meter.remaining() + call.natural(0), meter.threshold()));
      }
      case "setThreshold" ->
          state.meters.put(
              id, new MeterState(meter.unlimited(), meter.remaining(), call.natural(0)));
      case "close" -> {
        state.meters.remove(id);
        // The first version did not count its meters.
        state.meterCount.set(Math.max(0, state.meterCount.get() - 1));
      }
      default -> throw call.unknownMethod();
    }
    return Passable.Constant.UNDEFINED;
  }
}
