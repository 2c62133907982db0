package org.vatchain.client.keys;

import com.google.common.io.MoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.disk.Directories;

/** The named keys of a home, each in a file of its own under {@code keyring/}. */
public final class Keyring {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,63}");

  private final Path directory;

  public Keyring(Path home) {
    this.directory = home.resolve("keyring");
  }

  public List<String> names() {
    return Directories.list(directory).stream()
        .filter(file -> MoreFiles.getFileExtension(file).equals("json"))
        .map(MoreFiles::getNameWithoutExtension)
        .filter(NAME.asMatchPredicate())
        .toList();
  }

  /** The key of that name, or else with that address. */
  public Optional<StoredKey> find(String nameOrAddress) {
    if (names().contains(nameOrAddress)) {
      return Optional.of(StoredKey.read(file(nameOrAddress)));
    }
    return names().stream()
        .map(name -> StoredKey.read(file(name)))
        .filter(key -> key.account().toString().equals(nameOrAddress))
        .findFirst();
  }

  public StoredKey get(String nameOrAddress) {
    return find(nameOrAddress).orElseThrow(() -> noSuchKey(nameOrAddress));
  }

  /**
   * Refuses a name that is malformed or taken, so that a command can before it asks for secrets.
   */
  public void checkFree(String name) {
    if (Files.exists(file(name))) {
      throw new BadInput("a key named " + name + " is already in " + directory);
    }
  }

  public void add(String name, StoredKey key) {
    checkFree(name);
    HomeFiles.createSecret(file(name), HomeFiles.toJson(key));
  }

  public void delete(String name) {
    if (!Files.exists(file(name))) {
      throw noSuchKey(name);
    }
    Directories.delete(file(name));
  }

  private Path file(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new BadInput(
          "a key's name is a letter or digit and then up to 63 letters, digits, _, . or -, not \"%s\""
              .formatted(name));
    }
    return directory.resolve(name + ".json");
  }

  private BadInput noSuchKey(String name) {
    String known = names().isEmpty() ? "it is empty" : "it has " + String.join(", ", names());
    return new BadInput("no key named " + name + " is in " + directory + "; " + known);
  }
}
