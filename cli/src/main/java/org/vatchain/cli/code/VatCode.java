package org.vatchain.cli.code;

import com.google.common.base.Ascii;
import com.google.common.io.MoreFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.vatchain.app.config.TextFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cli.terminal.Activity;
import org.vatchain.kernel.api.Code;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.worker.bundle.BundleReader;
import org.vatchain.xs.bundler.Bundler;

/**
 * The code that a command's argument names.
 *
 * @param bundle present if the argument was a file, when the chain may not have it yet
 */
public record VatCode(Code code, Optional<Bundle> bundle) {
  public static final String FORMS =
      "A JavaScript source, a bundle (.json), an installed bundle's b1- id, or java:NAME.";

  private static final String JAVA = "java:";

  public static VatCode parse(String argument) {
    if (isJava(argument)) {
      return new VatCode(new Code.Java(argument.substring(JAVA.length())), Optional.empty());
    } else if (argument.matches("b1-[0-9a-f]{128}")) {
      return new VatCode(new Code.JavaScript(argument), Optional.empty());
    }
    return of(bundleOf(Path.of(argument)));
  }

  public static VatCode of(Bundle bundle) {
    return new VatCode(new Code.JavaScript(bundle.id()), Optional.of(bundle));
  }

  public static boolean isJava(String argument) {
    return argument.startsWith(JAVA);
  }

  public static boolean isBundle(Path file) {
    return Ascii.equalsIgnoreCase(MoreFiles.getFileExtension(file), "json");
  }

  /** Reads a bundle, or bundles a source with what it imports. */
  public static Bundle bundleOf(Path file) {
    if (!isBundle(file)) {
      Activity.now("bundling " + file);
      return Bundler.bundle(List.of(file)).get(0);
    }
    if (file.toFile().length() > BundleReader.BUNDLE_BYTES_MAX) {
      throw new BadInput(file + " is over a bundle's " + BundleReader.BUNDLE_BYTES_MAX + " bytes");
    }
    Bytes json = Bytes.of(TextFiles.read(file));
    try {
      return BundleReader.read(json);
    } catch (BadInput e) {
      throw new BadInput(file + ": " + e.getMessage(), e);
    }
  }

  /** The bundle's id, or an empty string for Java. */
  public String bundleId() {
    return code instanceof Code.JavaScript script ? script.bundle() : "";
  }

  /** The Java vat's name, or an empty string for JavaScript. */
  public String javaName() {
    return code instanceof Code.Java java ? java.name() : "";
  }
}
