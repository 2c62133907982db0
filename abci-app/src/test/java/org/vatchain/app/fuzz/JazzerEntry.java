package org.vatchain.app.fuzz;

import java.io.IOException;

/** What Jazzer calls, in the process that {@link FuzzCheck} starts. */
public final class JazzerEntry {
  private static Target target;

  private JazzerEntry() {}

  public static void fuzzerInitialize(String[] arguments) {
    target = CorpusTest.TARGETS.get(arguments[0]).get();
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    target.accepts(input);
  }
}
