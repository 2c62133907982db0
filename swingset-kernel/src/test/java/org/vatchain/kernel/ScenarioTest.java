package org.vatchain.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScenarioTest {
  @TempDir Path home;

  @ParameterizedTest
  @ValueSource(strings = {"pingpong", "fanout", "compute", "vatstore", "ertp"})
  void benchmarkGivesTheRecordedResultAndOneHash(String name) throws IOException {
    assertOneHash(Scenario.loadSmall(name));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gc", "zoe", "edges"})
  void scenarioGivesTheRecordedResultAndOneHash(String name) throws IOException {
    assertOneHash(Scenario.load(name));
  }

  @Test
  void aMeterThatIsEnoughOnAgoricIsEnoughHere() throws IOException {
    Scenario.load("meters").run(home, KernelOptions.parallel());
  }

  private void assertOneHash(Scenario scenario) throws IOException {

    assertThat(scenario.run(home.resolve("parallel"), KernelOptions.parallel()))
        .isEqualTo(scenario.run(home.resolve("serial"), KernelOptions.serial()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"promises", "lifecycle", "timer"})
  void behaviourMatchesAgoricEvenWithOneVatOnline(String name) throws IOException {
    Scenario scenario = Scenario.load(name);

    assertThat(scenario.run(home.resolve("parallel"), KernelOptions.parallel()))
        .isEqualTo(scenario.run(home.resolve("serial"), KernelOptions.serial()))
        .isEqualTo(
            scenario.run(home.resolve("evicting"), KernelOptions.parallel().withVatsOnlineMax(1)));
  }
}
