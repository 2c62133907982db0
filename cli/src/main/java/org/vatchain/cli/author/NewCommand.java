package org.vatchain.cli.author;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cli.Installation;
import org.vatchain.cli.terminal.Printable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code vatd new}. */
@Command(
    name = "new",
    description = "Make a directory with a contract and its tests.",
    footer = {"  vatd new guestbook", "  vatd new contracts/auction"})
public final class NewCommand implements Runnable {
  private static final List<String> TEMPLATES = List.of("NAME.js", "NAME.test.js", "test.json");

  @Parameters(paramLabel = "NAME", description = "The directory. Its last part names the vat.")
  private Path directory;

  @Override
  public void run() {
    String name =
        new ContractName(String.valueOf(directory.toAbsolutePath().normalize().getFileName()))
            .text();
    for (String template : TEMPLATES) {
      if (Files.exists(fileFor(template, name))) {
        throw new BadInput(fileFor(template, name) + " exists already");
      }
    }
    for (String template : TEMPLATES) {
      HomeFiles.write(fileFor(template, name), read(template).replace("NAME", name));
    }
    String contract = Printable.shellWord(fileFor("NAME.js", name).toString());
    String tests = Printable.shellWord(fileFor("test.json", name).toString());
    System.out.printf(
        """
        Made %s and its tests. To run the tests:

          %s

        To deploy it on a local chain, and upgrade it on every save:

          %s
        """,
        contract,
        Installation.command("run " + tests + " --call test --output text"),
        Installation.command("dev " + contract));
  }

  private Path fileFor(String template, String name) {
    return directory.resolve(template.replace("NAME", name));
  }

  private static String read(String template) {
    try {
      return Resources.toString(Resources.getResource(NewCommand.class, template), UTF_8);
    } catch (IOException e) {
      throw new LocalFault("cannot read " + template + " from the class path", e);
    }
  }
}
