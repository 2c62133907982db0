package org.vatchain.cli.code;

import com.google.common.io.MoreFiles;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.terminal.Output;
import org.vatchain.worker.bundle.Bundle;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd bundle}. */
@Command(
    name = "bundle",
    description = "Pack a JavaScript vat and its imports into one file. Needs Node.js.",
    footer = "  vatd bundle counter.js --out counter.json")
public final class BundleCommand implements Runnable {
  @Parameters(paramLabel = "SOURCE", description = "The module that exports buildRootObject.")
  private Path source;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Where to write it (default: bundle-NAME.json, here).")
  private @Nullable Path out;

  @Mixin private Output output;

  @Override
  public void run() {
    Bundle bundle = VatCode.bundleOf(source);
    Path file =
        out == null
            ? Path.of("bundle-" + MoreFiles.getNameWithoutExtension(source) + ".json")
            : out;
    if (!VatCode.isBundle(file)) {
      throw new BadInput("a bundle's file must end in .json, which " + file + " does not");
    }
    HomeFiles.write(file, bundle.json().text());
    output.print(
        Json.object()
            .put("file", file.toString())
            .put("bundleId", bundle.id())
            .put("bytes", bundle.json().size()));
  }
}
