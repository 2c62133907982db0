package org.vatchain.cli.testing;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cli.Workspace;
import org.vatchain.cli.terminal.Activity;
import org.vatchain.cli.terminal.Logging;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd test}. */
@Command(
    name = "test",
    description = "Run a contract's tests with Node.js, each on a chain of its own.",
    footer = {"  vatd test", "  vatd test guestbook", "  vatd test auction.test.ts --match refund"})
public final class TestCommand implements Runnable {
  private static final Pattern TEST_FILE = Pattern.compile(".*\\.test\\.m?[jt]s");
  private static final int DEPTH_MAX = 20;

  @Parameters(
      paramLabel = "PATH",
      description =
          "Test files, or directories to search for *.test.js and *.test.ts (default: this one).")
  private List<Path> paths = List.of();

  @Option(
      names = "--match",
      paramLabel = "REGEX",
      description = "Run only the tests whose names have this.")
  private @Nullable String match;

  @Option(
      names = "--reporter",
      paramLabel = "NAME",
      description = "One of Node's: spec (the default), dot, tap or junit.")
  private String reporter = "spec";

  @Override
  public void run() {
    List<Path> files =
        (paths.isEmpty() ? List.of(Path.of(".")) : paths)
            .stream().flatMap(path -> testsAt(path).stream()).distinct().toList();
    List<String> options = new ArrayList<>(List.of("--test-reporter=" + reporter));
    if (match != null) {
      options.add("--test-name-pattern=" + match);
    }
    // The reporter has the terminal, and shows a vat's console where a test fails.
    Logging.quietenAll();
    Activity.end();
    try (Workspace workspace = Workspace.createTemporary().closedOnExit();
        TestChains chains = new TestChains(workspace.path().resolve("chains"))) {
      if (!new NodeRunner(workspace.path(), chains.url()).passes(options, files)) {
        throw new BadInput("the tests failed");
      }
    }
  }

  private static List<Path> testsAt(Path path) {
    if (Files.isRegularFile(path)) {
      return List.of(path.normalize());
    } else if (!Files.isDirectory(path)) {
      throw new BadInput(path + " does not exist");
    }
    List<Path> found = search(path, DEPTH_MAX).map(Path::normalize).toList();
    if (found.isEmpty()) {
      throw new BadInput(
          "there is no *.test.js or *.test.ts under " + path.toAbsolutePath().normalize());
    }
    return found;
  }

  private static Stream<Path> search(Path directory, int depth) {
    return Directories.list(directory).stream()
        .filter(entry -> !entry.getFileName().toString().matches("node_modules|\\..*"))
        .flatMap(
            entry -> {
              if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                return depth == 0 ? Stream.empty() : search(entry, depth - 1);
              }
              return Stream.of(entry).filter(file -> TEST_FILE.matcher(file.toString()).matches());
            });
  }
}
