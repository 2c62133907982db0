package org.vatchain.app.genesis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.KernelOptions;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.kernel.solo.SoloChain;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;

/** Configs as they are written for Agoric's kernel. */
class SwingsetConfigTest {
  private static final String VAT =
      """
      import { Far } from '@endo/far';
      export const buildRootObject = () => Far('root', { bootstrap() {}, hello: () => 'hi' });
      """;

  @TempDir Path directory;

  @Test
  void aVatFromAPackageRunsUnderAgoricsOptions() {
    write("node_modules/@me/vats/package.json", "{\"exports\": {\"./main\": \"./main.json\"}}");
    Bundle bundle = Bundler.bundle(List.of(write("loose/main.js", VAT))).get(0);
    write("node_modules/@me/vats/main.json", bundle.json().text());
    Action.Genesis genesis =
        read(
            """
            "$comment": "as in agoric-sdk", "defaultManagerType": "xs-worker", "devices": {},
            "defaultReapInterval": 1000, "snapshotInterval": 200, "coreProposals": [],
            "includeDevDependencies": true, "pinBootstrapRoot": true, "relaxDurabilityRules": false,
            "vats": {"main": {"bundleSpec": "@me/vats/main"}},
            "bundles": {"zcf": {"sourceSpec": "@agoric/zoe/contractFacet.js"}}""");

    assertThat(genesis.bundles().get(0).name()).isEqualTo("zcf");
    try (SoloChain chain =
        SoloChain.start(directory.resolve("home"), KernelOptions.serial(), genesis, report -> {})) {
      assertThat(chain.call("main", "hello", "[]").json()).isEqualTo("\"hi\"");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "vats": {}, "devices": {"mailbox": {}}           | devices is refused
          "vats": {}, "relaxDurabilityRules": true         | relaxDurabilityRules is refused
          "vats": {}, "defaultManagrType": "local"         | nearest known one is "defaultManagerType"
          "vats": {"main": {"sourceSpec": "@no/such.js"}}  | no installed package has "@no/such.js"
          "vats": {"main": {"sourceSpec": "echo.JS"}}      | ends in .js, in lower case
          "vats": {"main": {"java": "x", "creationOptions": {"enablePipelining": true}}} | enablePipelining is refused
          """)
  void namesWhatItCannotDo(String keys, String complaint) {
    write("echo.JS", VAT);
    assertThatThrownBy(() -> read(keys))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(complaint);
  }

  @Test
  void aChainsGenesisGetsOnlyWhatNoTransactionCouldStart() {
    Path source = write("main.js", VAT);
    String vats =
        """
        "vats": {"z": {"sourceSpec": "main.js", "parameters": {"n": 1}}, "a": {"java": "teller"}}""";
    Genesis blank = TestChain.GENESIS.withoutVats();

    Path plain = write("plain.json", "{" + vats + "}");
    assertThat(SwingsetConfig.addTo(blank, plain)).isEqualTo(blank);
    assertThat(SwingsetConfig.outline(plain))
        .containsExactly(
            new SwingsetConfig.Outline("z", source.toString(), "{\"n\":1}"),
            new SwingsetConfig.Outline("a", "java:teller", "{}"));

    Path wired = write("wired.json", "{\"bootstrap\": \"z\", " + vats + "}");
    Genesis genesis = SwingsetConfig.addTo(blank, wired);
    assertThat(genesis.swingset().bootstrap()).isEqualTo("z");
    try (TestChain chain = TestChain.start(directory.resolve("home"), TestChain.CONFIG, genesis)) {
      assertThat(
              chain.fulfil(
                  TestChain.BOB, TestChain.call(TestChain.BOB, "count", "").setVat("a").build()))
          .isEqualTo("1");
    }
    assertThat(genesis.vats()).hasSize(2).allMatch(VatSpec::chainAccess);
  }

  private Action.Genesis read(String keys) {
    return SwingsetConfig.read(write("config.json", "{\"bootstrap\": \"main\", " + keys + "}"));
  }

  @CanIgnoreReturnValue
  private Path write(String name, String text) {
    HomeFiles.write(directory.resolve(name), text);
    return directory.resolve(name);
  }
}
