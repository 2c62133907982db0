package org.vatchain.xs.bundler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Finds a file that is named by its npm package, such as {@code @agoric/zoe/contractFacet.js}. */
public final class Packages {
  private static final String RESOLVE =
      """
      import { fileURLToPath } from 'node:url';
      try {
        process.stdout.write(fileURLToPath(import.meta.resolve(process.argv[1])));
      } catch {}
      """;

  private Packages() {}

  /** As Node.js finds it from a directory, or else among the packages that any source may use. */
  public static Optional<Path> resolve(String specifier, Path directory) {
    return from(directory, specifier).or(() -> from(Toolchain.directory(), specifier));
  }

  private static Optional<Path> from(Path directory, String specifier) {
    byte[] found =
        NodeJs.run(directory, "node", "--input-type=module", "-e", RESOLVE, "--", specifier);
    return Optional.of(Path.of(new String(found, UTF_8))).filter(Files::isRegularFile);
  }
}
