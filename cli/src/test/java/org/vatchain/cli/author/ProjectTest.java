package org.vatchain.cli.author;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.cli.Vatd;

/** What {@code vatd new} and {@code vatd vendor} write. */
class ProjectTest {
  private static final Path PACKAGES = Path.of("../npm");

  @TempDir Path directory;

  @Test
  void aProjectGetsEveryFileOfEachPackageAndKeepsItsOwnManifest() throws IOException {
    assertThat(Vatd.execute("vendor", directory.toString())).isEqualTo(1);
    Path project = directory.resolve("site");
    HomeFiles.write(project.resolve("package.json"), "{}");

    assertThat(Vatd.execute("vendor", project.toString())).isZero();
    for (String name : List.of("client", "types")) {
      assertThat(filesIn(project.resolve("vendor/vatchain").resolve(name)))
          .isEqualTo(filesIn(PACKAGES.resolve(name)));
    }

    assertThat(Vatd.execute("new", project.toString())).isZero();
    assertThat(project.resolve("package.json")).hasContent("{}");
  }

  private static Map<Path, String> filesIn(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .filter(Files::isRegularFile)
          .collect(Collectors.toMap(Path::getFileName, TextFiles::read));
    }
  }
}
