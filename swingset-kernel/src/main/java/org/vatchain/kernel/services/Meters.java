package org.vatchain.kernel.services;

import com.google.common.collect.ImmutableMap;
import com.google.common.math.LongMath;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.rules.Capabilities;
import org.vatchain.kernel.rules.ServiceCall;
import org.vatchain.kernel.state.Counter;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.MeterState;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.protocol.VatId;

/**
 * Budgets of work. A vat whose step costs more than its meter has left, or whose meter is closed,
 * is ended.
 */
record Meters(KernelState state) {
  private static final long UNOWNED_MAX = 1_000_000;
  private static final long OWNED_MAX = 1000;
  private static final BigInteger AMOUNT_MAX = BigInteger.valueOf(Long.MAX_VALUE);

  /** A meter that has an owner counts only against that vat's limit, and is closed when it ends. */
  Object create(MeterState meter, @Nullable VatId owner) {
    Counter count = countOf(owner);
    long limit = owner == null ? UNOWNED_MAX : OWNED_MAX;
    if (count.get() >= limit) {
      throw new BadInput("there are " + limit + " meters, which is the limit; close some");
    }
    count.add(1);
    long id = state.serial.add(1);
    state.meters.put(id, meter);
    if (owner != null) {
      state.meterOwners.put(id, owner);
      state.family(owner).meters.put(id, true);
    }
    Passable.Reference made = Capabilities.METER.of(id);
    return meter.unlimited() ? Passable.Reference.to(made.slot(), "unlimitedMeter") : made;
  }

  /** Agoric's meters have no bound. No vat could spend what these hold, so more counts as that. */
  static long amount(ServiceCall call, int index) {
    return call.arg(index) instanceof BigInteger given && given.compareTo(AMOUNT_MAX) > 0
        ? Long.MAX_VALUE
        : call.natural(index);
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
        if (!meter.unlimited()) {
          long remaining = LongMath.saturatedAdd(meter.remaining(), amount(call, 0));
          state.meters.put(id, new MeterState(false, remaining, meter.threshold()));
        }
      }
      case "setThreshold" -> {
        if (!meter.unlimited()) {
          state.meters.put(id, new MeterState(false, meter.remaining(), amount(call, 0)));
        }
      }
      case "close" -> close(id);
      default -> throw call.unknownMethod();
    }
    return Passable.Constant.UNDEFINED;
  }

  private void close(long id) {
    state.meters.remove(id);
    VatId owner = state.meterOwners.remove(id);
    if (owner != null) {
      state.family(owner).meters.remove(id);
    }
    // The first version did not count its meters.
    countOf(owner).set(Math.max(0, countOf(owner).get() - 1));
  }

  private Counter countOf(@Nullable VatId owner) {
    return owner == null ? state.meterCount : state.family(owner).meterCount;
  }
}
