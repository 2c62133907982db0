package org.vatchain.app.genesis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.kernel.api.Code;

class GenesisTest {
  private static final String ADDRESS = "agoric1le9r20q8qctq6ce2y98jhnem4h8a55gy9njnma";

  @Test
  void readsWhatItWrote() {
    Genesis genesis =
        TestChain.withParams("{\"lanes\": 8, \"deployers\": [\"" + ADDRESS + "\"]}")
            .withBootstrap("teller");
    assertThat(Genesis.fromJson(genesis.toJson())).isEqualTo(genesis);
    assertThat(genesis.params().kernel().lanes()).isEqualTo(8);
  }

  @Test
  void namesAnInlineBundleAfterItsVatAndChecksIt() {
    Genesis genesis =
        read("\"vats\": [{\"name\": \"a\", \"bundle\": {\"moduleFormat\": \"other\"}}]");
    assertThat(genesis.vats().get(0).code()).isEqualTo(new Code.JavaScript("a"));
    assertThatThrownBy(genesis.swingset()::toAction)
        .hasMessageContainingAll("bundle \"a\"", "moduleFormat");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "acounts": []                                        | the nearest known one is "accounts"
          "accounts": [{"address": "cosmos1xyz"}]              | accounts[0]: address: decoding bech32 failed
          "accounts": [{"address": "@", "coins": "1.5ubld"}]   | "1.5ubld" is not a whole amount
          "accounts": [{"address": "@"}, {"address": "@"}]     | is listed twice
          "params": {"lanes": 0}                               | params: lanes must be from 1 to 1024
          "params": {"lane": 2}                                | the nearest known one is "lanes"
          "vats": [{"name": "a"}]                              | exactly one of bundle and java
          "vats": [{"name": "a", "bundle": "b"}]               | wants bundle "b"
          "vats": [{"name": "v3", "java": "x"}]                | reads as a vat's id
          "vats": [{"name": "a", "java": "x", "parameters": 1}] | must be a JSON object
          "bootstrap": "nobody"                                | is not listed
          """)
  void namesWhatIsWrong(String fields, String problem) {
    assertThatThrownBy(() -> read(fields.replace("@", ADDRESS)))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(problem);
  }

  private static Genesis read(String fields) {
    return Genesis.fromJson(
        Json.parse("app_state", "{\"authority\": \"" + ADDRESS + "\", " + fields + "}"));
  }
}
