package org.vatchain.xs.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What xsnap-2 does in C or skips must not show. xsnap-1 runs Agoric's supervisor and Endo's own
 * marshal, and XS's own promises and iterators, so a vat must make the same syscalls on both.
 */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ShortcutsTest {
  private static final int SEEDS = 250;

  private interface Script {
    void run(ToyKernel kernel, XsProcess process) throws XsFault;
  }

  @ParameterizedTest
  @ValueSource(strings = {"value", "style", "turns", "iteration"})
  void generatedCasesGiveTheSameSyscalls(String maker) throws XsFault {
    String makers = new String(XsEngine.resource("shortcuts.js"), UTF_8);
    assertAlike(
        SEEDS,
        (kernel, process) -> {
          kernel.send(process, "make", "globalThis.makers = " + makers + "0");
          for (int seed = 1; seed <= SEEDS; seed++) {
            kernel.send(process, "make", "makers(" + 7919 * seed + ")." + maker + "()");
          }
        });
  }

  @Test
  void soundAndMalformedArgumentsAreReadAlike() throws XsFault {
    List<String> bodies =
        """
        ["!#a", "#undefined", "#NaN", "#Infinity", "#-Infinity", "+12345678901234567890", "-0", -0.0]
        {"b": "$0.Alleged: thing", "a": ["$0", "&1", "$2"], "__proto__": 1, "then": 2}
        {"#tag": "copySet", "payload": [{"#tag": "!#", "payload": "$0.Alleged: thing"}]}
        {"payload": 1, "#tag": "late"}
        {"!#escaped": 1, "7": "%symbol", "é😀": "\\ud800"}
        {"#error": "boom", "name": "TypeError"}
        {"#tag": "more", "payload": 1, "rest": 2}
        {"#tag": 1, "payload": 1}
        {"#other": 1}
        "#Inf"
        "+1x"
        "*"
        "$1"
        "&0"
        "$3"
        "$"
        "$0x1"
        """
            .lines()
            .toList();
    assertAlike(
        7,
        (kernel, process) -> {
          for (String body : bodies) {
            int id = 1000 + bodies.indexOf(body);
            JsonNode argument = ToyKernel.parse(body.getBytes(UTF_8));
            kernel.send(process, "echo", argument, "o-" + id, "p-" + id, "o+0");
          }
        });
  }

  @Test
  void endosFunctionDoesNotGoThroughWhatHasPassedAgain() throws XsFault {
    String script =
        """
        let list = harden([]);
        for (let i = 0; i < 5000; i += 1) passStyleOf(list = Object.freeze([list]));
        passStyleOf(Object.freeze([list, Symbol.for('unusual')]))""";
    ToyKernel kernel = new ToyKernel();
    try (XsProcess process = kernel.startVat(XsEngine.SECOND)) {
      assertThat(kernel.send(process, "make", script)).isEqualTo("\"copyArray\"");
    }
  }

  private static void assertAlike(int resolutionsMin, Script script) throws XsFault {
    List<String> expected = said(XsEngine.FIRST, script);
    assertThat(expected)
        .filteredOn(line -> line.contains("[\"resolve\"") && line.contains("\",false,{"))
        .hasSizeGreaterThan(resolutionsMin / 2);
    assertThat(said(XsEngine.SECOND, script)).containsExactlyElementsOf(expected);
  }

  /** The caches of the vatstore differ in size, so this leaves out its reads. */
  private static List<String> said(XsEngine engine, Script script) throws XsFault {
    ToyKernel kernel = new ToyKernel();
    try (XsProcess process = kernel.startVat(engine)) {
      kernel.log.clear();
      script.run(kernel, process);
    }
    return kernel.log.stream()
        .filter(line -> line.startsWith("tell [\"syscall\"") || line.startsWith("[\"error\""))
        .map(line -> line.replaceFirst(" in \\d+$", ""))
        .toList();
  }
}
