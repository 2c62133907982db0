package org.vatchain.xs.bundler;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.worker.bundle.BundleReader;

/** Turns JavaScript modules into bundles. Needs Node.js, except for what it has bundled before. */
public final class Bundler {
  /** It remembers the modules that it has seen, so a later draft costs only what has changed. */
  private static final BundlerProcess DRAFTER = new BundlerProcess();

  private Bundler() {}

  /**
   * Returns one bundle for each source, in order. Its bytes do not depend on where the source lies.
   *
   * @throws BadInput naming the file and line of a missing import, or of what the engine refuses
   * @throws LocalFault if Node.js is needed and is missing
   */
  public static List<Bundle> bundle(List<Path> paths) {
    List<Source> sources = paths.stream().map(Source::at).toList();
    BundleCache cache = new BundleCache();
    Map<Source, Bundle> bundles = new HashMap<>();
    try (BundlerProcess node = new BundlerProcess()) {
      for (Source source : new LinkedHashSet<>(sources)) {
        bundles.put(source, cache.find(source).orElseGet(() -> build(source, node, cache)));
      }
    }
    return sources.stream().map(bundles::get).collect(ImmutableList.toImmutableList());
  }

  /**
   * Makes the same bundle, and tells which files it was made from, even if they have a mistake.
   *
   * @throws LocalFault if Node.js is missing
   */
  public static Draft draft(Path path) {
    SourceFiles named = SourceFiles.of(path);
    try {
      Source source = Source.at(path);
      JsonNode outcome = DRAFTER.build(source);
      return new Draft(named.and(SourceFiles.of(source, outcome).ownOnly()), () -> accept(outcome));
    } catch (BadInput unreadable) {
      return new Draft(
          named,
          () -> {
            throw unreadable;
          });
    }
  }

  /** The npm project of the bundler's own packages, which is installed on first need. */
  public static Path tools() {
    return Toolchain.directory();
  }

  /** Reads the bundle in an outcome of {@code bundle.js}. */
  static Bundle bundleIn(JsonNode outcome) {
    return BundleReader.read(Bytes.of(outcome.path("bundle").toString()));
  }

  private static Bundle accept(JsonNode outcome) {
    if (outcome.has("error")) {
      throw new BadInput(outcome.path("error").asText());
    }
    Bundle bundle = bundleIn(outcome);
    try (SyntaxCheck engine = new SyntaxCheck()) {
      for (JsonNode module : outcome.path("scripts")) {
        engine.compile(module.path("file").asText(), module.path("script").asText());
      }
    }
    return bundle;
  }

  private static Bundle build(Source source, BundlerProcess node, BundleCache cache) {
    JsonNode outcome = node.build(source);
    Bundle bundle = accept(outcome);
    cache.add(source, outcome);
    return bundle;
  }
}
