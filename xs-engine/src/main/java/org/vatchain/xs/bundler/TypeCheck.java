package org.vatchain.xs.bundler;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.vatchain.cdp.LocalFault;

/**
 * What TypeScript makes of a project.
 *
 * @param files how many of its files were checked
 * @param errors each begins with its file and line
 */
public record TypeCheck(int files, List<String> errors) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * @param packages holds packages by name, which are found if the project has not installed them
   * @param defaultConfig stands in for a missing {@code tsconfig.json}
   */
  public static TypeCheck of(Path directory, Path packages, String defaultConfig) {
    ObjectNode request =
        JSON.createObjectNode()
            .put("directory", directory.toAbsolutePath().normalize().toString())
            .put("packages", packages.toString())
            .put("defaultConfig", defaultConfig);
    try {
      byte[] answer =
          Toolchain.execute(
              Toolchain.directory(), JSON.writeValueAsBytes(request), List.of("node", "check.js"));
      return JSON.readValue(answer, TypeCheck.class);
    } catch (IOException e) {
      throw new LocalFault("cannot understand the type checker's output", e);
    }
  }
}
