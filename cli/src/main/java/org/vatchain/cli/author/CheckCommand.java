package org.vatchain.cli.author;

import java.nio.file.Files;
import java.nio.file.Path;
import org.vatchain.cdp.BadInput;
import org.vatchain.xs.bundler.TypeCheck;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code vatd check}. */
@Command(
    name = "check",
    description = "Check the types of a project's TypeScript and JavaScript. Needs Node.js.",
    footer = {"  vatd check", "  vatd check guestbook"})
public final class CheckCommand implements Runnable {
  @Parameters(
      paramLabel = "DIR",
      defaultValue = ".",
      description = "The project, with or without a tsconfig.json (default: here).")
  private Path directory;

  @Override
  public void run() {
    if (!Files.isDirectory(directory)) {
      throw new BadInput(directory + " is not a directory");
    }
    TypeCheck check =
        TypeCheck.of(directory, Templates.installedPackages(), Templates.read("tsconfig.json"));
    check.errors().forEach(System.err::println);
    if (!check.errors().isEmpty()) {
      throw new BadInput("type errors: " + check.errors().size());
    }
    System.out.println("No type errors. Files checked: " + check.files());
  }
}
