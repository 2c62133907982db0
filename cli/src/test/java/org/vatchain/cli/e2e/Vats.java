package org.vatchain.cli.e2e;

import java.nio.file.Path;

/** The JavaScript vats that these tests deploy. */
final class Vats {
  private Vats() {}

  static Path path(String file) {
    return Path.of("src/test/resources/vats", file).toAbsolutePath();
  }
}
