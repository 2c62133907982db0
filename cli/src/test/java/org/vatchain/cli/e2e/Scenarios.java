package org.vatchain.cli.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ObjectArrays;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.vatchain.app.config.TextFiles;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.text.Json;

/** The kernel's scenarios, run through {@code vatd run}. */
final class Scenarios {
  private static final Path DIRECTORY =
      Path.of("../swingset-kernel/src/test/resources/scenarios").toAbsolutePath();

  private Scenarios() {}

  /** Those that {@code -Dscenarios} names, with commas between them; "all" stands for every one. */
  static List<String> chosen(String byDefault) {
    String names = System.getProperty("scenarios", byDefault);
    return names.equals("all")
        ? Directories.list(DIRECTORY).stream()
            .filter(each -> Files.exists(each.resolve("expect.json")))
            .map(each -> each.getFileName().toString())
            .toList()
        : Splitter.on(',').splitToList(names);
  }

  /** Makes the scenario's recorded call. */
  static Shell.Result run(Shell shell, String name, Object... options) {
    Object[] call = {
      DIRECTORY.resolve(name).resolve("config.json"), "--args=" + recorded(name).path("args")
    };
    return shell.vatd(
        "run --call " + recorded(name).path("call").asText(),
        ObjectArrays.concat(call, options, Object.class));
  }

  /** Its {@code call}, {@code args} and {@code result}. */
  static JsonNode recorded(String name) {
    return Json.parse(name, TextFiles.read(DIRECTORY.resolve(name).resolve("expect.json")));
  }
}
