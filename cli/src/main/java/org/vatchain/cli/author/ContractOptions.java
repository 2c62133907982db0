package org.vatchain.cli.author;

import com.google.common.io.MoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cli.Installation;
import org.vatchain.cli.code.ParametersOption;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The contract that {@code vatd dev} is given. */
public final class ContractOptions {
  @Parameters(
      paramLabel = "CONTRACT",
      arity = "0..1",
      description =
          "A source to run in place of the examples, and upgrade on every save. It needs Node.js;"
              + " a bundle (.json) does not.")
  private @Nullable Path file;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The contract's vat (default: the file's name).")
  private @Nullable String name;

  @Mixin private ParametersOption parameters;

  /** Bundles the contract, so that a missing Node.js is found before a chain starts. */
  public Optional<LiveContract> open() {
    if (file == null) {
      if (name != null || parameters.isGiven()) {
        throw new BadInput("--name and --parameters need a CONTRACT");
      }
      return Optional.empty();
    } else if (Files.isDirectory(file)) {
      throw new BadInput(file + " is a directory; name the contract's file in it");
    } else if (!Files.exists(file)) {
      throw new BadInput(
          file + " does not exist; make a contract with: " + Installation.command("new NAME"));
    }
    return Optional.of(new LiveContract(file, name(file), parameters.json()));
  }

  private ContractName name(Path contract) {
    try {
      return new ContractName(name == null ? MoreFiles.getNameWithoutExtension(contract) : name);
    } catch (BadInput e) {
      throw new BadInput(e.getMessage() + "; give another with --name", e);
    }
  }
}
