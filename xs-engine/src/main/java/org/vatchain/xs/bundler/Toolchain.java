package org.vatchain.xs.bundler;

import java.nio.file.Path;

/** The bundling scripts, with their packages. */
final class Toolchain {
  private static final NpmProject BUNDLER =
      new NpmProject(
          "bundler",
          "the contract bundler",
          "",
          "bundle.js",
          "imports.js",
          "syntax.js",
          "stage.js",
          "memo.js",
          "zip-growth.js",
          "endo.js",
          "archive.js",
          "check.js",
          "detached.js");

  private Toolchain() {}

  /** Changes whenever the same sources might give another bundle. */
  static String version() {
    return BUNDLER.version();
  }

  static Path directory() {
    return BUNDLER.directory();
  }
}
