package org.vatchain.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.vatchain.cdp.text.Json;

class TerminalTest {
  @Test
  void outlinesNestedJson() {
    String json =
        "{\"height\": 5, \"vats\": [{\"id\": \"v1\", \"tags\": []}, \"\"], \"none\": null}";

    assertThat(Outline.of(Json.parse("json", json)))
        .isEqualTo(
            """
            height: 5
            vats:
              - id: v1
                tags: []
              - ""
            none: null\
            """);
  }

  @Test
  void keepsAVatsTextFromSteeringTheTerminalOrForgingARow() {
    Columns table = new Columns("NAME", "STEP");
    table.add("a\033[2J\nb", 7);

    assertThat(table.toString().lines()).containsExactly("NAME          STEP", "a\\u001b[2J b  7");
  }

  @Test
  void quotesOnlyTheWordsThatAShellWouldChange() {
    assertThat(Printable.shellWord("./net/node0")).isEqualTo("./net/node0");
    assertThat(Printable.shellWord("it's $HOME")).isEqualTo("'it'\\''s $HOME'");
  }
}
