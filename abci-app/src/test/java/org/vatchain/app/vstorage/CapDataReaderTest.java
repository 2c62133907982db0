package org.vatchain.app.vstorage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;

class CapDataReaderTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          `#{'b':['$0','+5','!$x'],'a':'$0.Alleged: IST brand'}` | false | false | {'a':'[Alleged: IST brand <board1>]','b':['[Alleged: IST brand <board1>]','5','$x']}
          `#{'a':['$0.Alleged: IST brand',null],'':1.5}` | true | true | {'':1.5,'a-0-allegedName':'IST brand','a-0-id':'board1','a-1':null}
          `#'$0'` | false | true | {'allegedName':'Remotable','id':'board1'}
          `#'-7'` | true | true | '-7'
          [{'@qclass':'bigint','digits':'9'},{'@qclass':'slot','index':0,'iface':'X'},'+1',true] | false | false | ['9','[X <board1>]','+1',true]
          """)
  void decodesBothEncodings(String body, boolean flat, boolean objects, String json) {
    assertThat(new CapDataReader(flat, objects).toJson(capData(body)))
        .isEqualTo(json.replace('\'', '"'));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          `#['#undefined']` | undefined
          `#'$1'` | not valid smallcaps
          `#{'a-b':1,'a':{'b':2}}` | the flat key "a-b"
          {'@qclass':'slot','index':1} | "slot"
          {'@qclass':'bigint','digits':'01'} | "bigint"
          `` | not capdata
          """)
  void refusesWhatJsonCannotHold(String body, String problem) {
    assertThatThrownBy(() -> new CapDataReader(true, true).toJson(capData(body)))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(problem);
  }

  @ParameterizedTest
  @ValueSource(strings = {"#['$0.NAME'MORE]", "#{'NAME':[0MORE]}"})
  void aSmallValueCannotGrowWithoutBound(String shape) {
    String body =
        shape.replace("NAME", "n".repeat(100_000)).replace("MORE", ",'$0'".repeat(50_000));
    assertThatThrownBy(() -> new CapDataReader(true, false).toJson(capData(body)))
        .hasMessageContaining("take over");
  }

  private static String capData(String body) {
    return "{\"body\":" + Json.string(body.replace('\'', '"')) + ",\"slots\":[\"board1\"]}";
  }
}
