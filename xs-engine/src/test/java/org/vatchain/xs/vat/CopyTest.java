package org.vatchain.xs.vat;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Program;
import org.vatchain.xs.liveslots.XsnapVersion;

/** Copies of a vat, as they follow it. */
class CopyTest {
  @TempDir Path home;

  @ParameterizedTest
  @ValueSource(strings = {Program.XSNAP_1, Program.XSNAP_2})
  void aCopyFollowsItsVatThroughAMigrationAndAnUpgrade(String version) {
    try (VatDriver vat =
        new VatDriver(home, VatDriver.subject(version), XsnapVersion.FIRST, XsnapVersion.SECOND)) {
      for (int sum = 1; sum <= 3; sum++) {
        vat.json("add", 1);
        assertThat(vat.tryOnCopy("add", 10)).isEqualTo(String.valueOf(sum + 10));
      }
      vat.run(new Delivery.Migrate(Program.XSNAP_2));
      assertThat(vat.tryOnCopy("add", 10)).isEqualTo("13");
      vat.run(new Delivery.Upgrade(VatDriver.subject(Program.XSNAP_2), CapData.of(Map.of()), ""));
      assertThat(vat.tryOnCopy("add", 10)).isEqualTo("10");
    }
  }

  @Test
  void aCopyIsKeptUntilItDiesOrIsClosed() {
    Set<ProcessHandle> copy;
    try (VatDriver vat = VatDriver.javaScript(home)) {
      Set<ProcessHandle> others = engines();
      assertThat(vat.tryOnCopy("add", 10)).isEqualTo("10");
      copy = Sets.difference(engines(), others);
      vat.json("add", 1);
      assertThat(vat.tryOnCopy("add", 10)).isEqualTo("11");
      assertThat(Sets.difference(engines(), others)).hasSize(1).isEqualTo(copy);

      copy.forEach(ProcessHandle::destroyForcibly);
      assertThat(vat.tryOnCopy("add", 10)).isEqualTo("11");
      copy = Sets.difference(engines(), others);
    }
    assertThat(copy)
        .isNotEmpty()
        .allSatisfy(engine -> assertThat(engine.onExit()).succeedsWithin(Duration.ofSeconds(10)));
  }

  private static Set<ProcessHandle> engines() {
    return ProcessHandle.current().children().collect(Collectors.toSet());
  }
}
