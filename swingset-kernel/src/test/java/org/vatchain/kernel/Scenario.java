package org.vatchain.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.vatchain.cdp.Hash;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.kernel.solo.SoloChain;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;

/** A set of vats, a call, and the result that Agoric's own kernel gave for it. */
record Scenario(Action.Genesis genesis, String method, String argsJson, JsonNode result) {
  static final ObjectMapper JSON = new ObjectMapper();
  static final Path RESOURCES = Path.of("src/test/resources");

  static Scenario load(String name) throws IOException {
    return load(name, "expect.json");
  }

  /** A benchmark with less to do, unless {@code -Dvatchain.full} is given. */
  static Scenario loadSmall(String name) throws IOException {
    return Boolean.getBoolean("vatchain.full") ? load(name) : load(name, "expect-small.json");
  }

  private static Scenario load(String name, String expectation) throws IOException {
    Path directory = RESOURCES.resolve("scenarios").resolve(name);
    JsonNode config = JSON.readTree(directory.resolve("config.json").toFile());
    JsonNode expected = JSON.readTree(directory.resolve(expectation).toFile());
    // One run of the bundler fills its cache for all of them.
    Bundler.bundle(Lists.transform(config.findValuesAsText("sourceSpec"), directory::resolve));
    List<Action.NamedBundle> bundles = new ArrayList<>();
    List<VatSpec> vats = new ArrayList<>();
    for (Map.Entry<String, JsonNode> entry : config.path("bundles").properties()) {
      bundles.add(new Action.NamedBundle(entry.getKey(), bundle(directory, entry.getValue())));
    }
    for (Map.Entry<String, JsonNode> entry : config.path("vats").properties()) {
      Bundle bundle = bundle(directory, entry.getValue());
      JsonNode parameters = entry.getValue().path("parameters");
      bundles.add(new Action.NamedBundle(null, bundle));
      vats.add(
          new VatSpec(
              entry.getKey(),
              new Code.JavaScript(bundle.id()),
              parameters.isMissingNode() ? "{}" : parameters.toString(),
              false,
              false,
              true));
    }
    return new Scenario(
        new Action.Genesis(KernelParams.DEFAULT, bundles, vats, config.path("bootstrap").asText()),
        expected.path("call").asText(),
        expected.path("args").toString(),
        expected.path("result"));
  }

  /** Runs the scenario, checks its result, and returns the final hash. */
  Hash run(Path home, KernelOptions options) throws IOException {
    try (SoloChain chain = SoloChain.start(home, options, genesis, report -> {})) {
      SoloChain.CallResult call = chain.call(genesis.bootstrap(), method, argsJson);
      assertThat(JSON.readTree(call.json())).isEqualTo(result);
      assertThat(call.fulfilled()).isTrue();
      return chain.appHash();
    }
  }

  private static Bundle bundle(Path directory, JsonNode entry) {
    return Bundler.bundle(List.of(directory.resolve(entry.path("sourceSpec").asText()))).get(0);
  }
}
