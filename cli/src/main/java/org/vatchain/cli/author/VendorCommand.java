package org.vatchain.cli.author;

import java.nio.file.Files;
import java.nio.file.Path;
import org.vatchain.cdp.BadInput;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code vatd vendor}. */
@Command(
    name = "vendor",
    description = "Write this release's npm packages into a project's vendor directory.",
    footer = {"  vatd vendor", "  vatd vendor my-site"})
public final class VendorCommand implements Runnable {
  /** Where a project keeps them. */
  static final String PACKAGES = "vendor/vatchain";

  @Parameters(paramLabel = "DIR", defaultValue = ".", description = "The project (default: here).")
  private Path directory;

  @Override
  public void run() {
    if (!Files.isRegularFile(directory.resolve("package.json"))) {
      throw new BadInput(directory + " has no package.json; make one with npm init or vatd new");
    }
    Templates.writePackages(directory.resolve(PACKAGES));
    System.out.print(
        """
        Wrote @vatchain/client and @vatchain/types. In the project, install them with:

          npm install ./vendor/vatchain/client ./vendor/vatchain/types
        """);
  }
}
