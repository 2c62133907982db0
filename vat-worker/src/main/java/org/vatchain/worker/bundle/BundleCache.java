package org.vatchain.worker.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.worker.xs.UserCache;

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
      for (Map.Entry<String, JsonNode> input : entry.path("inputs").properties()) {
        if (!hashOf(source.file().resolveSibling(input.getKey()))
            .equals(input.getValue().asText())) {
          return Optional.empty();
        }
      }
      return Optional.of(bundleOf(entry));
    } catch (IOException | BadInput absentOrDamaged) {
      return Optional.empty();
    }
  }

  Bundle add(Source source, JsonNode entry) {
    Bundle bundle = bundleOf(entry);
    try {
      Path partial = Files.createTempFile(directory, "entry", ".partial");
      Files.move(Files.write(partial, JSON.writeValueAsBytes(entry)), pathOf(source), ATOMIC_MOVE);
    } catch (IOException e) {
      throw new LocalFault("cannot write to " + directory, e);
    }
    return bundle;
  }

  private static Bundle bundleOf(JsonNode entry) {
    return BundleReader.read(Bytes.of(entry.path("bundle").toString()));
  }

  private Path pathOf(Source source) throws IOException {
    String key = source.inProject() + " " + hashOf(source.file()) + source.file().getFileName();
    return directory.resolve(Hash.of(key.getBytes(UTF_8)) + ".json");
  }

  private static String hashOf(Path file) throws IOException {
    return Files.isRegularFile(file) ? Hash.of(Files.readAllBytes(file)).hex() : "absent";
  }
}
