package org.vatchain.xs.bundler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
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
 * Bundles that were made earlier and passed the engine's check. An entry is found by that engine
 * and its source's name and content. It holds the bundle, and the hash of each file that was looked
 * for while making it.
 */
final class BundleCache {

  private final Path directory = UserCache.directory("bundles-" + Toolchain.version(), empty -> {});

  Optional<Bundle> find(Source source) {
    try {
      JsonNode entry = NodeJs.JSON.readTree(Files.readAllBytes(pathOf(source)));
      return SourceFiles.of(source, entry).haveChanged()
          ? Optional.empty()
          : Optional.of(Bundler.bundleIn(entry));
    } catch (IOException | BadInput absentOrDamaged) {
      return Optional.empty();
    }
  }

  void add(Source source, JsonNode outcome) {
    JsonNode entry = outcome.<ObjectNode>deepCopy().retain("bundle", "inputs");
    try {
      Path partial = Files.createTempFile(directory, "entry", ".partial");
      Files.move(
          Files.write(partial, NodeJs.JSON.writeValueAsBytes(entry)), pathOf(source), ATOMIC_MOVE);
    } catch (IOException e) {
      throw new LocalFault("cannot write to " + directory, e);
    }
  }

  private Path pathOf(Source source) {
    String key =
        "%s %s %s %s"
            .formatted(
                SyntaxCheck.ENGINE.fingerprint(),
                source.inProject(),
                SourceFiles.hashOf(source.file()),
                source.file().getFileName());
    return directory.resolve(Hash.of(key.getBytes(UTF_8)) + ".json");
  }
}
