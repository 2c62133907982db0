package org.vatchain.worker.passable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.BadInput;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Kref;

class PassableTest {
  @Test
  void usersTextStaysText() {
    Object value =
        PlainJson.parse(
            "[\"$0\",\"(a\",\"#error\",\"+1\",{\"#error\":\"!\",\"\":\"\\ud800\\n\"}]", "it");
    CapData data = CapData.of(value);

    assertThat(data.body())
        .isEqualTo(
            "#[\"!$0\",\"!(a\",\"!#error\",\"!+1\",{\"\":\"\\ud800\\u000a\",\"!#error\":\"!!\"}]");
    assertThat(data.slots()).isEmpty();
    assertThat(data.decode()).isEqualTo(value);
  }

  @Test
  void everyKindOfPassableComesBackAndHasAPlainForm() {
    CapData data =
        new CapData(
            "#[null,\"#undefined\",\"#NaN\",1.5,\"-7\",\"%@@asyncIterator\",\"$0.Alleged: x\",\"&1\","
                + "{\"#error\":\"no\",\"name\":\"TypeError\"},{\"#tag\":\"copySet\",\"payload\":[]}]",
            List.of(new Kref.ObjectRef(1, 1), new Kref.PromiseRef(1, 2)));

    assertThat(CapData.of(data.decode())).isEqualTo(data);
    assertThat(PlainJson.write(data.decode()))
        .isEqualTo(
            "[null,null,null,1.5,\"-7\",\"<symbol>\",\"<remotable>\",\"<promise>\",\"TypeError: no\",\"<tagged>\"]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[1,|is not valid JSON",
        "[] []|is not valid JSON",
        "' '|is empty",
        "{\"a\":1,\"a\":2}|appears twice",
        "[9007199254740993]|write it as a string",
        "[0.1e2147483647]|is not valid JSON"
      })
  void badJsonIsRefusedInOurOwnWords(String json, String cause) {
    assertThatThrownBy(() -> PlainJson.parse(json, "it"))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(cause);
  }

  @Test
  void depthIsLimited() {
    assertThatThrownBy(() -> PlainJson.parse("[".repeat(100_000), "it"))
        .hasMessageContaining("deeper than 256 levels");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "#\"(a\"", "#\"$0\"", "#\"+x\"", "#\"#other\"", "#{\"+1\":1}"})
  void malformedSmallcapsIsBadInput(String body) {
    assertThatThrownBy(() -> new CapData(body, List.of()).decode()).isInstanceOf(BadInput.class);
  }
}
