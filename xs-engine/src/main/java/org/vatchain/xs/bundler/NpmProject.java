package org.vatchain.xs.bundler;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.List;
import java.util.Map;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Shipped;
import org.vatchain.xs.process.UserCache;

/** Scripts of ours with their npm packages, installed into the user's cache on first need. */
final class NpmProject {
  private final String name;
  private final String description;
  private final Map<String, byte[]> files;
  private final String version;

  /** Its files lie on the class path, at {@code prefix} from this package. */
  NpmProject(String name, String description, String prefix, String... scripts) {
    this.name = name;
    this.description = description;
    files =
        Maps.toMap(
            Iterables.concat(List.of(scripts), List.of("package.json", "package-lock.json")),
            file -> Shipped.bytes(NpmProject.class, prefix + file));
    MessageDigest digest = Hash.newDigest();
    files.values().forEach(digest::update);
    version = Hash.from(digest).hex().substring(0, 20);
  }

  /** Changes with any script or package. */
  String version() {
    return version;
  }

  Path directory() {
    return UserCache.directory(name + "-" + version, this::install);
  }

  private void install(Path directory) throws IOException {
    // So that nothing is announced which cannot be done.
    for (String program : List.of("node", "npm")) {
      NodeJs.run(directory, program, "--version");
    }
    System.err.println("Installing " + description + " with npm. This happens once.");
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      Files.write(directory.resolve(file.getKey()), file.getValue());
    }
    NodeJs.run(
        directory,
        "npm",
        "ci",
        "--include=dev",
        "--ignore-scripts",
        "--prefer-offline",
        "--no-audit",
        "--no-fund");
  }
}
