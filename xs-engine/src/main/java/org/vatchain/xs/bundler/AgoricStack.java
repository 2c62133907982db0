package org.vatchain.xs.bundler;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.xs.process.UserCache;

/** Agoric's published packages, which are installed on first need, and its configs. */
public final class AgoricStack {
  /** What runs a config. */
  public enum Target {
    /** It has a bridge, and evaluates the core proposals itself. */
    CHAIN,
    KERNEL
  }

  /**
   * A config that needs nothing more of Agoric's tools.
   *
   * @param coreEvals the code of its core proposals, step by step
   */
  public record Converted(JsonNode config, List<String> coreEvals) {}

  private static final NpmProject PROJECT =
      new NpmProject("agoric", "Agoric's packages", "agoric/", "agoric-config.js", "bridge-vat.js");

  private AgoricStack() {}

  public static Path directory() {
    return PROJECT.directory();
  }

  /** Holds the configs that Agoric publishes. */
  public static Path configs() {
    return directory().resolve("node_modules/@agoric/vm-config");
  }

  /** Converts {@code config}, which was read from {@code file}. */
  public static Converted convert(Path file, JsonNode config, Target target) {
    try {
      Path absolute = file.toAbsolutePath();
      if (!absolute.startsWith(configs())) {
        return NodeJs.JSON.readValue(run(absolute, config, target), Converted.class);
      }
      // Loading the proposals takes seconds, and those that Agoric publishes never change.
      String key = Hash.of((absolute + " " + target).getBytes(UTF_8)).hex().substring(0, 20);
      Path cached =
          UserCache.directory(
              "agoric-config-" + key,
              empty -> Files.write(empty.resolve("config.json"), run(absolute, config, target)));
      return NodeJs.JSON.readValue(cached.resolve("config.json").toFile(), Converted.class);
    } catch (IOException e) {
      throw new LocalFault("cannot convert " + file, e);
    }
  }

  private static byte[] run(Path file, JsonNode config, Target target) throws IOException {
    String kind = Ascii.toLowerCase(target.name());
    byte[] answer =
        NodeJs.ask(directory(), config, "node", "agoric-config.js", file.toString(), kind);
    JsonNode error = NodeJs.JSON.readTree(answer).path("error");
    if (error.isTextual()) {
      throw new BadInput(file + ": " + error.asText());
    }
    return answer;
  }
}
