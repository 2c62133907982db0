package org.vatchain.xs.bundler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.process.UserCache;

/**
 * Bundles made earlier. An entry is found by its source's name and content, and holds what {@code
 * bundle.js} gave: the bundle, and the hash of each file that was looked for while making it.
 */
final class BundleCache {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path directory = UserCache.directory("bundles-" + Toolchain.version(), empty -> {});

  Optional<Bundle> find(Source source) {
    try {
      JsonNode entry = JSON.readTree(Files.readAllBytes(pathOf(source)));
      return SourceFiles.of(source, entry).haveChanged()
          ? Optional.empty()
          : Optional.of(Bundler.bundleIn(entry));
    } catch (IOException | BadInput absentOrDamaged) {
      return Optional.empty();
    }
  }

  Bundle add(Source source, JsonNode entry) {
    Bundle bundle = Bundler.bundleIn(entry);
    try {
      Path partial = Files.createTempFile(directory, "entry", ".partial");
      Files.move(Files.write(partial, JSON.writeValueAsBytes(entry)), pathOf(source), ATOMIC_MOVE);
    } catch (IOException e) {
      throw new LocalFault("cannot write to " + directory, e);
    }
    return bundle;
  }

  private Path pathOf(Source source) {
    String key =
        source.inProject() + " " + SourceFiles.hashOf(source.file()) + source.file().getFileName();
    return directory.resolve(Hash.of(key.getBytes(UTF_8)) + ".json");
  }
}
