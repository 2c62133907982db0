package org.vatchain.cli.e2e;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The browser tests that take minutes: an author's troubles, and each state of a node. */
class DashboardCheck {
  @Test
  void itSaysWhatHappenedToAContract(@TempDir Path directory) {
    DashboardIT.run(directory, "test:author");
  }

  @Test
  void itShowsEachStateOfANode(@TempDir Path directory) {
    DashboardIT.run(directory, "test:operator");
  }
}
