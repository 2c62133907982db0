package org.vatchain.worker.vat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.vatchain.worker.protocol.Hold;
import org.vatchain.worker.protocol.Holding;
import org.vatchain.worker.protocol.Kref;

/** The net change, over one step, in what a vat holds. */
final class HoldChanges {
  private static final class Trace {
    final Hold before;
    final @Nullable Hold named;
    Hold now = Hold.NONE;

    Trace(Hold before, @Nullable Hold named) {
      this.before = before;
      this.named = named;
    }
  }

  private final Map<Kref, Trace> traces = new LinkedHashMap<>();

  /** The vat has given a new name, which the kernel must learn even if it is let go at once. */
  void named(Kref kref, Hold hold) {
    traces.put(kref, new Trace(Hold.NONE, hold));
  }

  void changed(Kref kref, Hold from, Hold to) {
    if (kref instanceof Kref.ObjectRef || kref instanceof Kref.PromiseRef) {
      traces.computeIfAbsent(kref, unused -> new Trace(from, null)).now = to;
    }
  }

  List<Holding> acquired() {
    List<Holding> acquired = new ArrayList<>();
    traces.forEach(
        (kref, trace) -> {
          if (trace.named != null) {
            acquired.add(new Holding(kref, trace.named));
          } else if (trace.now != trace.before && isStrong(trace.now)) {
            acquired.add(new Holding(kref, trace.now));
          }
        });
    return acquired;
  }

  List<Holding> released() {
    List<Holding> released = new ArrayList<>();
    traces.forEach(
        (kref, trace) -> {
          if (trace.named != null
              ? trace.now != trace.named
              : trace.now != trace.before && !isStrong(trace.now)) {
            released.add(new Holding(kref, trace.now));
          }
        });
    return released;
  }

  private static boolean isStrong(Hold hold) {
    return hold.isCounted() || hold == Hold.EXPORTED;
  }
}
