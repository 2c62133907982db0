package org.vatchain.xs.bundler;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.vatchain.cdp.BadInput;

/**
 * A module to bundle.
 *
 * @param file its real path
 * @param inProject whether it lies in an npm project with installed packages, which it then uses
 */
record Source(Path file, boolean inProject) {
  static Source at(Path path) {
    if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
      throw new BadInput("cannot read the source file " + path);
    }
    try {
      Path file = path.toRealPath();
      if (!MoreFiles.getFileExtension(file).matches("[cm]?[jt]s|json")) {
        throw new BadInput(file + " is JavaScript only if its name ends in .js, in lower case");
      }
      return new Source(file, hasInstalledProject(file));
    } catch (IOException e) {
      throw new BadInput("cannot read the source file " + path, e);
    }
  }

  private static boolean hasInstalledProject(Path file) {
    boolean inPackage = false;
    for (Path above = file.getParent(); above != null; above = above.getParent()) {
      // In a workspace, the packages are installed above the nearest package.json.
      inPackage |= Files.isRegularFile(above.resolve("package.json"));
      if (inPackage && Files.isDirectory(above.resolve("node_modules"))) {
        return true;
      }
    }
    return false;
  }
}
