package org.vatchain.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class CallArgumentsTest {
  @Test
  void takesJsonAsJson() {
    assertThat(CallArguments.of(List.of("5", "-1.50", "true", "null", "\"5\"", "{\"a\": [1]}")))
        .isEqualTo("[5,-1.50,true,null,\"5\",{\"a\":[1]}]");
  }

  @Test
  void takesAnyOtherWordAsAString() {
    assertThat(CallArguments.of(List.of("agoric1xyz", "$0", "(a", "007", "", "5ubld", "a\"b")))
        .isEqualTo("[\"agoric1xyz\",\"$0\",\"(a\",\"007\",\"\",\"5ubld\",\"a\\\"b\"]");
  }

  @Test
  void doesNotPassOffBrokenJsonAsAString() {
    assertThatThrownBy(() -> CallArguments.of(List.of("1", "{a: 1}")))
        .hasMessageStartingWith("argument 2 is not valid JSON");
  }
}
