package org.vatchain.xs.vat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.cdp.BadInput;
import org.vatchain.worker.engine.Heap;
import org.vatchain.worker.passable.ArgumentLimits;
import org.vatchain.worker.passable.PlainJson;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Outcome;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.VatOutput;

/** Whatever a transaction may pass, real liveslots takes in, stores and hands back. */
class ArgumentLimitsTest {
  private static final long DEFAULT_COMPUTRONS_MAX = 300_000_000;

  @TempDir Path home;

  @Test
  void noArgumentWithinTheLimitsFaultsAVat() {
    try (VatDriver vat = VatDriver.javaScript(home)) {
      for (String arguments : allowed()) {
        Object argument = argumentOf(arguments);
        VatOutput echo = deliver(vat, "echo", argument);

        assertThat(VatDriver.resolutions(echo))
            .singleElement()
            .matches(answer -> !answer.rejected());
        assertThat(echo.computrons()).isLessThan(DEFAULT_COMPUTRONS_MAX * 2 / 3);
        assertThat(VatDriver.resolutions(deliver(vat, "put", "key", argument)))
            .singleElement()
            .matches(answer -> !answer.rejected());
      }
    }
  }

  @Test
  void anArgumentThatIsNotKeptLeavesNothingButItsNames() {
    try (VatDriver vat = VatDriver.javaScript(home)) {
      List<Long> sizes = new ArrayList<>();
      for (int round = 0; round < 3; round++) {
        allowed().forEach(arguments -> deliver(vat, "ignore", argumentOf(arguments)));
        vat.reap();
        vat.run(new Delivery.Migrate(Program.XSNAP_2));
        sizes.add(vat.committed().track(Heap.TRACK).checkpointBytes());
        assertThat(vat.json("keys")).isEqualTo("[]");
      }

      // One round's arguments are over a megabyte.
      assertThat(sizes.get(2)).isCloseTo(sizes.get(1), within(16_384L));
    }
  }

  @Test
  void oneMoreIsRefused() {
    assertThat(Arguments.atLimits(1))
        .allSatisfy(
            arguments ->
                assertThatThrownBy(() -> ArgumentLimits.parse(arguments))
                    .isInstanceOf(BadInput.class)
                    .hasMessageMatching(".* (over|deeper than) \\d+ \\w+"));
  }

  private static List<String> allowed() {
    Random random = new Random(1);
    return Stream.concat(
            Arguments.atLimits(0).stream(),
            Stream.generate(() -> Arguments.random(random)).limit(10))
        .toList();
  }

  private static Object argumentOf(String arguments) {
    assertThat(ArgumentLimits.parse(arguments)).hasSize(1);
    return ((List<?>) PlainJson.parse(arguments, "the arguments")).get(0);
  }

  @CanIgnoreReturnValue
  private static VatOutput deliver(VatDriver vat, String method, Object... args) {
    VatOutput output =
        vat.run(
            VatDriver.message(VatDriver.ROOT, vat.nextResult(), method, args),
            DEFAULT_COMPUTRONS_MAX);
    assertThat(output.outcome()).isEqualTo(Outcome.DONE);
    return output;
  }
}
