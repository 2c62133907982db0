package org.vatchain.cli.author;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.genesis.AgoricConfig;
import org.vatchain.cdp.BadInput;
import org.vatchain.cli.Installation;
import org.vatchain.cli.code.ParametersOption;
import org.vatchain.cli.code.VatCode;
import org.vatchain.worker.bundle.BundleReader;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The contracts that {@code vatd dev} is given. */
public final class ContractOptions {
  @Parameters(
      paramLabel = "CONTRACT|CONFIG",
      arity = "0..*",
      description =
          "Sources or bundles, or one config that lists them, to run in place of the examples and"
              + " upgrade on every save. A source needs Node.js.")
  private List<Path> files = List.of();

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The vat of a single contract (default: the file's name).")
  private @Nullable String name;

  @Mixin private ParametersOption parameters;

  /** Bundles the contracts, so that a missing Node.js is found before a chain starts. */
  public LiveContracts open() {
    files.forEach(ContractOptions::requireFile);
    boolean hasConfig = files.stream().anyMatch(ContractOptions::isConfig);
    if ((name != null || parameters.isGiven()) && (files.size() != 1 || hasConfig)) {
      throw new BadInput(
          "--name and --parameters need a single CONTRACT; a config gives them for several");
    } else if (hasConfig && files.size() > 1) {
      throw new BadInput("a config comes alone; list the other contracts in it");
    }
    return hasConfig
        ? LiveContracts.ofConfig(files.get(0))
        : LiveContracts.of(files.stream().map(this::contract).toList());
  }

  private static void requireFile(Path file) {
    if (Files.isDirectory(file)) {
      throw new BadInput(file + " is a directory; name the contract's file in it");
    } else if (!Files.exists(file)) {
      throw new BadInput(
          file + " does not exist; make a contract with: " + Installation.command("new NAME"));
    }
  }

  /** A bundle is JSON too, and says which format it has. */
  private static boolean isConfig(Path file) {
    if (!VatCode.isBundle(file) || file.toFile().length() > BundleReader.BUNDLE_BYTES_MAX) {
      return false;
    }
    JsonNode json = TextFiles.readJson(file);
    if (AgoricConfig.isOne(json)) {
      throw new BadInput(file + " is a config of Agoric's whole chain; give it to --agoric-config");
    }
    return !json.has("moduleFormat");
  }

  private Contract contract(Path file) {
    String json = parameters.json();
    try {
      return new Contract(
          requireNonNullElse(name, Contract.usualName(file.toString())), file.toString(), json);
    } catch (BadInput e) {
      throw new BadInput(e.getMessage() + "; give another with --name, or in a config", e);
    }
  }
}
