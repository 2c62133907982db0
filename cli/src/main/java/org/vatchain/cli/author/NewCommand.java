package org.vatchain.cli.author;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.cli.Installation;
import org.vatchain.cli.terminal.Printable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code vatd new}. */
@Command(
    name = "new",
    description = "Make a project with a contract, its tests and its types.",
    footer = {"  vatd new guestbook", "  vatd new contracts/auction"})
public final class NewCommand implements Runnable {
  private static final List<String> SOURCES = List.of("NAME.js", "NAME.test.js");

  @Parameters(paramLabel = "NAME", description = "The directory. Its last part names the vat.")
  private Path directory;

  @Override
  public void run() {
    String name =
        new ContractName(String.valueOf(directory.toAbsolutePath().normalize().getFileName()))
            .text();
    for (String source : SOURCES) {
      if (Files.exists(fileFor(source, name))) {
        throw new BadInput(fileFor(source, name) + " exists already");
      }
    }
    for (String source : SOURCES) {
      HomeFiles.write(fileFor(source, name), Templates.read(source).replace("NAME", name));
    }
    writeIfAbsent("package.json", Templates.read("package.json").replace("NAME", name));
    writeIfAbsent("tsconfig.json", Templates.read("tsconfig.json"));
    writeIfAbsent(".gitignore", "node_modules/\n");
    Templates.writePackages(directory.resolve(VendorCommand.PACKAGES));

    String project = Printable.shellWord(directory.toString());
    String contract = Printable.shellWord(fileFor("NAME.js", name).toString());
    System.out.printf(
        """
        Made %s and its tests. To run the tests, and check the types:

          %s
          %s

        To deploy it on a local chain, and upgrade it on every save:

          %s

        For types in your editor, and the client for a front end, run npm install there.
        """,
        contract,
        Installation.command("test " + project),
        Installation.command("check " + project),
        Installation.command("dev " + contract));
  }

  private Path fileFor(String template, String name) {
    return directory.resolve(template.replace("NAME", name));
  }

  private void writeIfAbsent(String name, String text) {
    if (!Files.exists(directory.resolve(name))) {
      HomeFiles.write(directory.resolve(name), text);
    }
  }
}
