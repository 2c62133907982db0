package org.vatchain.kernel.rules;

import org.vatchain.cdp.Bytes;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.state.KernelPromise.Audience;
import org.vatchain.kernel.state.KernelPromise.Watch;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.passable.PlainJson;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Resolution;

/** Words the resolution of a promise for whoever in the host awaits it. */
final class Answers {
  /** An answer is stored under the app hash. */
  private static final int CHAIN_BYTES_MAX = 64 << 10;

  private Answers() {}

  static void give(Ledger ledger, Watch watch, Resolution resolution) {
    if (watch.audience() == Audience.GENESIS) {
      if (resolution.rejected()) {
        ledger.failGenesis(watch.id() + ": " + resolution.data().reasonText());
      }
      return;
    } else if (watch.audience() == Audience.NOBODY) {
      return;
    }
    String result = word(watch.audience(), resolution.rejected(), resolution.data());
    ledger.report(new Report.Settled(watch.id(), !resolution.rejected(), result));
  }

  static String word(Audience audience, boolean rejected, CapData data) {
    Object value = data.decodeOrNote();
    String result;
    if (!rejected) {
      result = PlainJson.write(value);
    } else if (audience == Audience.OPERATOR) {
      result =
          PlainJson.write(value instanceof Passable.Failure failure ? failure.message() : value);
    } else {
      result = data.reasonText();
    }
    int size = Bytes.of(result).size();
    if (audience == Audience.CHAIN && size > CHAIN_BYTES_MAX) {
      String note =
          "<" + size + " bytes, over the limit of " + CHAIN_BYTES_MAX + " for an outcome>";
      return rejected ? note : PlainJson.write(note);
    }
    return result;
  }
}
