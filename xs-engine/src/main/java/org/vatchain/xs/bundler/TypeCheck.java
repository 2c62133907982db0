package org.vatchain.xs.bundler;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Json;

/**
 * What TypeScript makes of a project.
 *
 * @param files how many of its files were checked
 * @param errors each begins with its file and line
 */
public record TypeCheck(int files, List<String> errors) {

  /**
   * Checks the project in a directory.
   *
   * @param packages holds packages by name, which are found if the project has not installed them
   * @param defaultConfig stands in for a missing {@code tsconfig.json}
   */
  public static TypeCheck of(Path directory, Path packages, String defaultConfig) {
    ObjectNode request =
        Json.object()
            .put("directory", directory.toAbsolutePath().normalize().toString())
            .put("packages", packages.toString())
            .put("defaultConfig", defaultConfig);
    try {
      byte[] answer = NodeJs.ask(Toolchain.directory(), request, "node", "check.js");
      return NodeJs.JSON.readValue(answer, TypeCheck.class);
    } catch (IOException e) {
      throw new LocalFault("cannot understand the type checker's output", e);
    }
  }
}
