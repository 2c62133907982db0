package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.disk.Directories;

/** What the archive holds besides the program. */
class ArchiveIT {
  private static final Path CHECKOUT = Path.of("..");

  /** It packs examples by the kind of file, so a new kind could be left out unnoticed. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "examples/agoric",
        "examples/auction",
        "examples/auction/web",
        "examples/client",
        "examples/shop",
        "npm/client",
        "npm/types"
      })
  void itHasEveryFileOf(String directory) {
    Path installed = Shell.VATD.resolveSibling("..").resolve(directory);

    assertThat(Directories.list(CHECKOUT.resolve(directory)))
        .filteredOn(Files::isRegularFile)
        .isNotEmpty()
        .allSatisfy(file -> assertThat(installed.resolve(file.getFileName())).exists());
  }
}
