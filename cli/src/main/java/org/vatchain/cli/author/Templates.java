package org.vatchain.cli.author;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import java.nio.file.Path;
import java.security.MessageDigest;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Shipped;
import org.vatchain.xs.process.UserCache;

/** The files that vatd gives to a project. */
final class Templates {
  private static final ImmutableList<String> PACKAGE_FILES =
      ImmutableList.of(
          "client/api.d.ts",
          "client/chain.js",
          "client/codec.js",
          "client/events.js",
          "client/fields.d.ts",
          "client/index.js",
          "client/keplr.js",
          "client/messages.js",
          "client/node.js",
          "client/package.json",
          "client/subscription.js",
          "client/transactions.js",
          "types/chain.d.ts",
          "types/index.d.ts",
          "types/package.json",
          "types/services.d.ts",
          "types/stores.d.ts",
          "types/test.d.ts");

  private Templates() {}

  static String read(String name) {
    return Shipped.text(Templates.class, name);
  }

  /** Writes each {@code @vatchain} package, which no registry has, into a directory of its name. */
  static void writePackages(Path directory) {
    PACKAGE_FILES.forEach(name -> HomeFiles.write(directory.resolve(name), read("npm/" + name)));
  }

  /** A directory in the user's cache that holds them as {@code node_modules} would. */
  static Path installedPackages() {
    MessageDigest digest = Hash.newDigest();
    PACKAGE_FILES.forEach(name -> digest.update(read("npm/" + name).getBytes(UTF_8)));
    return UserCache.directory(
        "packages-" + Hash.from(digest).hex().substring(0, 20),
        directory -> writePackages(directory.resolve("@vatchain")));
  }
}
