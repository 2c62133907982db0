package org.vatchain.cli.query;

import java.util.List;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.terminal.Printed;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code vatd query vstorage}. */
@Command(name = "vstorage", description = "What vats have published, each under published.NAME.")
final class VstorageCommands {
  @Command(
      description =
          "The data at a path. A stream cell has the values of the last block that wrote there.")
  void data(
      @Parameters(paramLabel = "PATH") String path,
      @Mixin ProofOptions proof,
      @Mixin QueryOptions options) {
    options.ask(
        it ->
            proof.answer(
                it,
                node -> Json.object().put("value", node.cosmos().data(path)),
                state -> Json.object().put("value", state.published(path))));
  }

  @Command(description = "The names just below a path.")
  void children(
      @Parameters(paramLabel = "PATH", defaultValue = "published") String path,
      @Mixin QueryOptions options) {
    options.ask(
        it -> {
          List<String> children = it.node().cosmos().children(path);
          it.output()
              .print(
                  Json.object().set("children", Printed.ofAll(children)),
                  String.join("\n", children));
        });
  }
}
