package org.vatchain.cli.node;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.genesis.SwingsetConfig;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cli.Failures;
import org.vatchain.cli.Workspace;
import org.vatchain.cli.terminal.Activity;
import org.vatchain.cli.terminal.Output;
import org.vatchain.cli.terminal.Printed;
import org.vatchain.kernel.KernelOptions;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.solo.SoloChain;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd run}. */
@Command(
    name = "run",
    description = "Run the vats of a swingset config on the kernel, with no chain.",
    footer = "  vatd run config.json --call run --args '[{\"calls\": 2000}]'")
public final class RunCommand implements Runnable {
  private static final Logger log = LoggerFactory.getLogger("org.vatchain.vat");

  @Parameters(paramLabel = "CONFIG", description = "The vats, and which is the bootstrap vat.")
  private Path config;

  @Option(names = "--call", paramLabel = "METHOD", description = "Send this to the bootstrap vat.")
  private @Nullable String method;

  @Option(names = "--args", paramLabel = "JSON", description = "The call's arguments, as an array.")
  private @Nullable String arguments;

  @Option(
      names = "--home",
      paramLabel = "DIR",
      description = "Keep the vats here, and not in a temporary directory.")
  private @Nullable Path home;

  @Mixin private KernelFlags kernel;
  @Mixin private Output output = new Output(Output.Format.JSON);

  /** Where a run keeps its kernel, in its home. */
  public static Path kernelIn(Path home) {
    return home.resolve("solo");
  }

  /** Whatever goes wrong, a script still finds one line of JSON on stdout. */
  @Override
  public void run() {
    ObjectNode json;
    try {
      json = execute();
    } catch (RuntimeException e) {
      printForScripts(Json.object().put("error", Failures.explain(e).orElse(e.toString())));
      throw e;
    }
    if (json.has("error")) {
      printForScripts(json);
      throw new BadInput("rejected: " + json.path("error"));
    }
    output.print(json);
  }

  private void printForScripts(ObjectNode failure) {
    if (output.isJson()) {
      output.print(failure);
    }
  }

  private ObjectNode execute() {
    String argumentsJson = argumentsJson();
    KernelOptions options = kernel.options();
    if (home == null) {
      options = options.withRemote(options.remote().forTemporaryNode());
    }
    Activity.now("bundling the vats");
    Action.Genesis genesis = SwingsetConfig.read(config);
    Activity.now("starting the vats");
    try (Workspace workspace = Workspace.givenOrTemporary(home).closedOnExit();
        SoloChain chain =
            SoloChain.start(kernelIn(workspace.path()), options, genesis, RunCommand::log)) {
      Activity.now("running the call");
      SoloChain.CallResult call =
          method == null
              ? new SoloChain.CallResult(true, "null", 0, 0, 0, 0)
              : chain.call(requireNonNull(genesis.bootstrap()), method, argumentsJson);
      if (!call.fulfilled()) {
        return Json.object().putRawValue("error", new RawValue(call.json()));
      }
      ObjectNode json = Json.object().putRawValue("result", new RawValue(call.json()));
      json.set("testLog", Printed.ofAll(chain.testLog()));
      return json.put("blocks", call.blocks())
          .put("deliveries", call.deliveries())
          .put("computrons", call.computrons())
          .put("callMillis", call.millis())
          .put("appHash", Text.hex(chain.appHash()));
    }
  }

  private String argumentsJson() {
    if (arguments == null) {
      return "[]";
    } else if (method == null) {
      throw new BadInput("--args needs --call");
    } else if (!Json.parse("--args", arguments).isArray()) {
      throw new BadInput("--args must be a JSON array");
    }
    return arguments;
  }

  private static void log(Report report) {
    if (report instanceof Report.Console line) {
      log.info("{} ({}) {}: {}", line.name(), line.id(), line.level(), line.text());
    } else if (report instanceof Report.VatEnded ended) {
      log.info("{} ({}) ended: {}", ended.name(), ended.id(), ended.reason());
    }
  }
}
