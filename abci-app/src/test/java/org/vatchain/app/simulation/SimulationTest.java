package org.vatchain.app.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Runs the first seeds, or those of {@code -Dvatchain.seeds=FIRST-LAST}. Known failures: a commit
 * in mid-block, output repeated after two crashes, and stores that reach the disk apart.
 */
class SimulationTest {
  private static final String USUAL_SEEDS = "1-40";

  @TempDir Path scratch;

  @Test
  void replicasAgreeWhateverBefallsThem() {
    String range = System.getProperty("vatchain.seeds");
    List<String> bounds = Splitter.on('-').splitToList(range == null ? USUAL_SEEDS : range);
    long first = Long.parseLong(bounds.get(0));
    long last = Long.parseLong(Iterables.getLast(bounds));
    Multiset<Event> events = EnumMultiset.create(Event.class);
    Stopwatch stopwatch = Stopwatch.createStarted();

    for (long seed = first; seed <= last; seed++) {
      events.addAll(Simulation.run(seed, scratch));
    }

    System.out.printf("seeds %s to %s passed in %s: %s%n", first, last, stopwatch, events);
    assertThat(events).contains(range == null ? Event.values() : new Event[] {Event.BLOCK});
  }

  /** {@link PlantedBugsCheck} runs them. */
  @ParameterizedTest
  @EnumSource
  void eachPlantedBugStillFitsTheSource(PlantedBug bug) throws IOException {
    assertThat(bug.plantIn(scratch)).isNotEmptyFile();
  }

  @Test
  void aSeedAlwaysTakesTheSameCourse() {
    assertThat(Simulation.run(3, scratch)).isEqualTo(Simulation.run(3, scratch));
  }
}
