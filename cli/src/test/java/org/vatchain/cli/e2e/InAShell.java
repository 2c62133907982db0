package org.vatchain.cli.e2e;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a directory and a shell in it, and afterwards ends all that it started. */
abstract class InAShell {
  @TempDir Path directory;
  Shell shell;

  @BeforeEach
  final void openShell() {
    shell = new Shell(directory);
  }

  @AfterEach
  final void closeShell() {
    shell.close();
  }
}
