package org.vatchain.xs.liveslots;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.worker.engine.VatData;
import org.vatchain.worker.engine.VatFault;
import org.vatchain.worker.engine.VatResolution;
import org.vatchain.worker.engine.Vref;

class SyscallReaderTest {
  private static final String RESOLVE =
      """
      ["syscall",["resolve",[["p-1",false,{"body":"#\\"\\u00e9\\"","slots":["o+1","o-2"]}],\
      ["p+2",true,{"body":"#1","slots":[]}]]]]""";

  @Test
  void readsResolutions() {
    SyscallReader call = reader(RESOLVE);
    assertThat(call.name()).isEqualTo("resolve");
    assertThat(call.resolutions())
        .containsExactly(
            new VatResolution(
                new Vref("p-1"),
                false,
                new VatData("#\"é\"", List.of(new Vref("o+1"), new Vref("o-2")))),
            new VatResolution(new Vref("p+2"), true, new VatData("#1", List.of())));
  }

  @Test
  void readsEveryKindOfCharacter() {
    assertThat(reader("\"\\\"\\\\\\/\\b\\f\\n\\r\\t\\u0000\\ud800 é😀\"").text())
        .isEqualTo("\"\\/\b\f\n\r\t\0\ud800 é😀");
  }

  @Test
  void aSendMayLackAResult() {
    assertThat(reader(",\"result\":\"p+5\"}]]").result()).isEqualTo(new Vref("p+5"));
    assertThat(reader(",\"result\":null}]]").result()).isNull();
    assertThat(reader("}]]").result()).isNull();
  }

  @Test
  void aConsoleLineHasNoName() {
    assertThat(reader("[\"testLog\",\"syscall\"]").name()).isNull();
  }

  @Test
  void aSyscallThatIsCutShortIsTheVatsFault() {
    for (int end = RESOLVE.indexOf("resolve"); end < RESOLVE.length() - "]]".length(); end++) {
      SyscallReader call = reader(RESOLVE.substring(0, end));
      assertThatThrownBy(() -> List.of(call.name(), call.resolutions()).size())
          .isInstanceOf(VatFault.class);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"7", "null", "\"\\x\"", "\"\\u12g4\""})
  void soIsAnythingElseInPlaceOfText(String json) {
    assertThatThrownBy(reader(json)::text).isInstanceOf(VatFault.class);
  }

  private static SyscallReader reader(String json) {
    return new SyscallReader(json.getBytes(UTF_8));
  }
}
