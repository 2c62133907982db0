package org.vatchain.xs.bundler;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.vatchain.cdp.Hash;

/** The files that were looked for while making a bundle, each with the hash that it had. */
public record SourceFiles(ImmutableMap<Path, String> hashes) {
  /** One file, as it is now. */
  public static SourceFiles of(Path file) {
    return new SourceFiles(ImmutableMap.of(file, hashOf(file)));
  }

  /** Those that {@code bundle.js} lists in its outcome. */
  static SourceFiles of(Source source, JsonNode outcome) {
    return new SourceFiles(
        outcome
            .path("inputs")
            .propertyStream()
            .collect(
                ImmutableMap.toImmutableMap(
                    input -> source.file().resolveSibling(input.getKey()),
                    input -> input.getValue().asText())));
  }

  public boolean haveChanged() {
    return hashes.entrySet().stream()
        .anyMatch(input -> !hashOf(input.getKey()).equals(input.getValue()));
  }

  public SourceFiles asTheyAreNow() {
    return new SourceFiles(Maps.toMap(hashes.keySet(), SourceFiles::hashOf));
  }

  SourceFiles and(SourceFiles more) {
    return new SourceFiles(
        ImmutableMap.<Path, String>builder().putAll(hashes).putAll(more.hashes).buildKeepingLast());
  }

  /** Leaves out installed packages, which are many and which nobody edits. */
  SourceFiles ownOnly() {
    Path packages = Path.of("node_modules");
    return new SourceFiles(
        ImmutableMap.copyOf(Maps.filterKeys(hashes, file -> !Iterables.contains(file, packages))));
  }

  static String hashOf(Path file) {
    try {
      return Hash.of(Files.readAllBytes(file)).hex();
    } catch (IOException noReadableFile) {
      return "absent";
    }
  }
}
