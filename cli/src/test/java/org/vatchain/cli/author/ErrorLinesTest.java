package org.vatchain.cli.author;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.kernel.solo.SoloChain;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;

/** An ordinary bundle on the real engine: its errors have the files and lines of its sources. */
class ErrorLinesTest {
  private static final String SOURCE =
      TextFiles.read(Path.of("src/test/resources/vats/mistakes.js"));

  private static final String ENTRY =
      """
      import { Far } from '@endo/far';
      import { typed } from '../lib/ты 𝒳+1.ts';
      import { methods } from './mistakes.js';
      import old from './old.cjs';

      export const buildRootObject = (_powers: unknown, { fails }: { fails?: boolean }) => {
        if (fails) throw Error('no start');
        return Far('root', { bootstrap() {}, ...methods, typed: () => typed(), old: () => old() });
      };
      """;

  private static final String TYPED =
      """
      // SES would refuse import('this') and <!-- this -->.
      interface Box {
        size: number;
      }
      export const typed = (box?: Box): number =>
        box!.size;
      """;

  @TempDir static Path directory;
  private static final List<String> console = new ArrayList<>();
  private static Path entry;
  private static Bundle bundle;
  private static SoloChain chain;

  @BeforeAll
  static void start() {
    // Saved as on Windows, which must shift no line.
    write("vat/mistakes.js", "\uFEFF" + SOURCE.replace("\n", "\r\n"));
    write("vat/old.cjs", "module.exports = () => {\n  throw Error('old');\n};");
    write("lib/ты 𝒳+1.ts", TYPED);
    write("vat/my vät.ts", ENTRY);
    entry = directory.resolve("vat/my vät.ts");
    bundle = Bundler.bundle(List.of(entry)).get(0);
    chain = startChain("chain", "{}");
  }

  @BeforeEach
  void clearConsole() {
    console.clear();
  }

  @AfterAll
  static void stop() {
    chain.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "plain",
        "viaHelper",
        "inAChain",
        "afterItsArguments",
        "inAnObject",
        "inATag",
        "inParameters",
        "inALoopTest",
        "inABranch",
        "beforeFinally",
        "rethrown",
        "afterAwait",
        "inAStore",
        "inAPattern",
        "spins",
        "overflows"
      })
  void anErrorIsLoggedOnceWithItsLine(String method) {
    assertThat(chain.call("v", method, "[]").fulfilled()).isFalse();

    assertThat(console).singleElement().asString().startsWith(placeOf("//.* " + method) + ": ");
  }

  @Test
  void theCallersFollow() {
    chain.call("v", "viaHelper", "[]");

    assertThat(console)
        .containsExactly(placeOf("'deep'") + ": Error: deep (from " + placeOf("viaHelper:") + ")");
  }

  @Test
  void anAsyncMethodThatFailsAtOnceHasNoCaller() {
    chain.call("v", "beforeAwait", "[]");

    assertThat(console).containsExactly(placeOf("'at once'") + ": Error: at once");
  }

  @Test
  void soundCodeRunsAsWrittenAndLogsNothing() {
    assertThat(chain.call("v", "sound", "[]").json()).isEqualTo("[8,[1,2],6,\"4\"]");
    assertThat(chain.call("v", "caught", "[]").json()).isEqualTo("\"fine\"");
    assertThat(console).isEmpty();
  }

  @Test
  void aLibraryIsNamedAfterTheAuthorsLine() {
    chain.call("v", "inAStore", "[]");

    assertThat(console)
        .singleElement()
        .asString()
        .containsPattern("\\(in @agoric/store/src/stores/\\w+.js:\\d+\\)$");
  }

  @Test
  void typeScriptCommonJsAndOddNamesHaveTheirLines() {
    chain.call("v", "typed", "[]");
    chain.call("v", "old", "[]");

    assertThat(console).hasSize(2);
    assertThat(console.get(0))
        .startsWith("../lib/ты 𝒳+1.ts:6: TypeError: ")
        .endsWith("(from my vät.ts:8)");
    assertThat(console.get(1)).isEqualTo("old.cjs:2: Error: old (from my vät.ts:8)");
  }

  @Test
  void aCauseGoesBeforeItsError() {
    chain.call("v", "wraps", "[]");

    assertThat(console).hasSize(2);
    assertThat(console.get(0)).startsWith(placeOf("'deep'") + ": Error: deep");
    assertThat(console.get(1)).isEqualTo(placeOf("'outer'") + ": Error: outer");
  }

  @Test
  void anUnhandledRejectionHasItsLine() {
    assertThat(chain.call("v", "unhandled", "[]").fulfilled()).isTrue();

    assertThat(console).startsWith(placeOf("// unhandled") + ": Error: lost");
  }

  @Test
  void aGenesisThatFailsSaysWhere() {
    assertThatThrownBy(() -> startChain("failing", "{\"fails\": true}"))
        .isInstanceOf(BadInput.class)
        .hasMessageEndingWith("; my vät.ts:7: Error: no start");
  }

  @Test
  void aContractCannotReadAPlace() {
    assertThat(chain.call("v", "pries", "[]").json())
        .contains("deep")
        .doesNotContain("mistakes")
        .doesNotContainPattern("\\d")
        .endsWith("\"undefined\",\"undefined\"]");
  }

  @Test
  void devRunsTheSameBundleAsANetwork() {
    assertThat(Bundler.draft(entry).bundle().get()).isEqualTo(bundle);
    // The second is made from what the bundler remembers.
    assertThat(Bundler.draft(entry).bundle().get()).isEqualTo(bundle);
  }

  private static SoloChain startChain(String name, String parameters) {
    VatSpec vat =
        new VatSpec("v", new Code.JavaScript(bundle.id()), parameters, false, false, true);
    return SoloChain.start(
        directory.resolve(name),
        AppConfig.DEFAULT.kernelOptions(),
        new Action.Genesis(
            KernelParams.DEFAULT, List.of(new Action.NamedBundle(null, bundle)), List.of(vat), "v"),
        report -> {
          if (report instanceof Report.Console line) {
            console.add(line.text());
          }
        });
  }

  private static void write(String name, String text) {
    HomeFiles.write(directory.resolve(name), text);
  }

  private static String placeOf(String pattern) {
    List<String> lines = SOURCE.lines().toList();
    return "mistakes.js:"
        + IntStream.rangeClosed(1, lines.size())
            .filter(number -> lines.get(number - 1).matches(".*" + pattern + ".*"))
            .findFirst()
            .orElseThrow();
  }
}
