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

/** Budgets of computrons. A vat whose step costs more than its meter has left is ended. */
record Meters(KernelState state) {
  Object create(MeterState meter) {
    long id = state.serial.add(1);
    state.meters.put(id, meter);
    return Capabilities.METER.of(id);
  }

  Object serve(ServiceCall call) {
    long id = Long.parseLong(call.subject());
    MeterState meter = state.meters.require(id);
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
      default -> throw call.unknownMethod();
    }
    return Passable.Constant.UNDEFINED;
  }
}
