package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code vatd run}, whose output scripts read. */
class RunIT extends InAShell {

  @BeforeEach
  void writeConfig() {
    shell.write(
        "my vats/config.json",
        """
        {"bootstrap": "a", "vats": {"a": {"sourceSpec": "echo.js"}, "b": {"sourceSpec": "echo.js"}}}
        """);
    shell.write(
        "my vats/echo.js",
        """
        import { E, Far } from '@endo/far';

        export function buildRootObject({ testLog }) {
          let peer;
          return Far('root', {
            bootstrap(vats) {
              peer = vats.b;
              testLog('booted');
              console.log('to stderr');
            },
            echo: value => value,
            run: value => E(peer).echo([value, 10n ** 20n]),
            fail() {
              throw Error('as asked');
            },
          });
        }
        """);
  }

  @Test
  void printsOneLineOfJsonWithOneHashInEveryMode() {
    Shell.Result parallel = run("--call run --args [\"é\"] --output json");
    assertThat(parallel.stdout()).hasLineCount(1);
    assertThat(parallel.stderr()).contains("to stderr");
    JsonNode json = parallel.json();
    assertThat(json.fieldNames())
        .toIterable()
        .containsExactly(
            "result", "testLog", "blocks", "deliveries", "computrons", "callMillis", "appHash");
    assertThat(json.path("result")).hasToString("[\"é\",\"100000000000000000000\"]");
    assertThat(json.path("testLog")).hasToString("[\"booted\"]");

    assertThat(
            run("--call run --args [\"é\"] --serial --vats-online 1 --home kept")
                .json()
                .path("appHash"))
        .isEqualTo(json.path("appHash"));
  }

  @Test
  void printsAFailureAsJson() {
    Shell.Result rejected = run("--call fail");
    assertThat(rejected.status()).isEqualTo(1);
    assertThat(rejected.stdout()).isEqualTo("{\"error\":\"as asked\"}\n");

    assertThat(run("--args []").stdout()).isEqualTo("{\"error\":\"--args needs --call\"}\n");
  }

  @Test
  void theShopExampleTradesThroughZoe() {
    String config = Path.of("../examples/shop/config.json").toAbsolutePath().toString();

    assertThat(shell.vatd("run --call buy --args [2,25]", config).json().path("result"))
        .hasToString("{\"money\":\"5\",\"outcome\":\"sold\",\"tickets\":\"2\"}");
  }

  private Shell.Result run(String options) {
    return shell.vatd("run " + options, "my vats/config.json");
  }
}
