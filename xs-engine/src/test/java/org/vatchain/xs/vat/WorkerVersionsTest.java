package org.vatchain.xs.vat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.xs.vat.VatDriver.ROOT;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.worker.engine.Cadence;
import org.vatchain.worker.engine.Tariff;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Holding;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Outcome;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.VatOutput;
import org.vatchain.xs.liveslots.XsnapVersion;
import org.vatchain.xs.process.XsEngine;

/** Worker versions run side by side, each by its own rules. */
class WorkerVersionsTest {
  private static final long LIMIT = 20_000_000;

  @TempDir Path home;

  @Test
  void theFirstChargesAFaultItsLimitAndTheSecondWhatItUsed() {
    try (VatDriver vat = on(XsnapVersion.FIRST)) {
      assertThat(costOfAnOverflow(vat)).isGreaterThan(LIMIT);
      vat.run(new Delivery.Migrate(Program.XSNAP_2));
      assertThat(costOfAnOverflow(vat)).isLessThan(LIMIT / 5);
    }
  }

  @Test
  void aMigrationKeepsTheHeapAndTheVatstoreAndAReplayPassesOverIt() {
    try (VatDriver vat = on(XsnapVersion.FIRST)) {
      vat.json("put", "durable", 1);
      vat.json("add", 5);
      assertThat(vat.run(new Delivery.Migrate(Program.XSNAP_2)).effects()).isEmpty();
      vat.restart();
      assertThat(vat.json("add", 1)).isEqualTo("6");
      assertThat(
              vat.run(new Delivery.Replay(VatDriver.subject(Program.XSNAP_2), false), 100 * LIMIT)
                  .outcome())
          .isEqualTo(Outcome.DONE);
      assertThat(vat.json("add", 1)).isEqualTo("7");
      assertThat(vat.json("keys")).isEqualTo("[\"durable\"]");
    }
  }

  @Test
  void anUpgradeCanChangeTheVersionAndAFailedOneResumesOnTheOld() {
    try (VatDriver vat = on(XsnapVersion.FIRST)) {
      vat.json("put", "durable", 1);
      vat.json("add", 5);
      Program second = VatDriver.subject(Program.XSNAP_2);
      assertThat(
              vat.run(new Delivery.Upgrade(second, CapData.of(Map.of("fail", true)), "")).outcome())
          .isEqualTo(new Outcome.Undone(CapData.error("Error: cannot start")));
      assertThat(vat.json("add", 1)).isEqualTo("6");
      assertThat(costOfAnOverflow(vat)).isGreaterThan(LIMIT);

      vat.run(new Delivery.Upgrade(second, CapData.of(Map.of()), ""));
      vat.restart();
      assertThat(vat.json("add", 1)).isEqualTo("1");
      assertThat(vat.json("keys")).isEqualTo("[\"durable\"]");
      assertThat(costOfAnOverflow(vat)).isLessThan(LIMIT / 5);
    }
  }

  @Test
  void eachHasItsOwnTariffAndCadence() {
    Tariff usual = Tariff.FIRST;
    Tariff dear =
        new Tariff(
            usual.perStep() + LIMIT / 2,
            usual.perSyscall(),
            1,
            usual.writtenBytesMax(),
            usual.unaskedMax());
    XsnapVersion other =
        new XsnapVersion(
            "other",
            XsEngine.SECOND,
            dear,
            new Cadence(1, 200, Long.MAX_VALUE, Long.MAX_VALUE, 3),
            false);
    try (VatDriver vat =
        new VatDriver(home, VatDriver.subject(Program.XSNAP_2), XsnapVersion.SECOND, other)) {
      VatOutput before = vat.send(ROOT, "ignore", new Kref.ObjectRef(2, 1));
      assertThat(before.computrons()).isLessThan(LIMIT / 2);
      assertThat(before.released())
          .extracting(Holding::kref)
          .doesNotContain(new Kref.ObjectRef(2, 1));

      vat.run(new Delivery.Migrate("other"));
      VatOutput after = vat.send(ROOT, "add", 1);
      assertThat(after.computrons()).isGreaterThan(LIMIT / 2);
      assertThat(after.released())
          .as("it reaps after every delivery")
          .extracting(Holding::kref)
          .contains(new Kref.ObjectRef(2, 1));
    }
  }

  private VatDriver on(XsnapVersion version) {
    return new VatDriver(
        home, VatDriver.subject(version.name()), XsnapVersion.FIRST, XsnapVersion.SECOND);
  }

  private static long costOfAnOverflow(VatDriver vat) {
    VatOutput output = vat.run(VatDriver.message(ROOT, vat.nextResult(), "overdo", "stack"), LIMIT);
    assertThat(output.outcome())
        .isEqualTo(new Outcome.Undone(CapData.error("the vat overflowed its stack")));
    return output.computrons();
  }
}
