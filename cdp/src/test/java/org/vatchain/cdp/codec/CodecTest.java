package org.vatchain.cdp.codec;

import static com.google.common.base.Preconditions.checkArgument;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.LocalFault;

class CodecTest {
  sealed interface Shape {
    @Tag(7)
    record Dot() implements Shape {}

    @Tag(2)
    record Line(int length) implements Shape {}
  }

  enum Colour {
    RED
  }

  record Drawing(
      long id, @Nullable String title, boolean done, Colour colour, List<Shape> shapes) {}

  private record Even(int number) {
    Even {
      checkArgument(number % 2 == 0);
    }
  }

  private static final Codec<Drawing> CODEC = Codec.of(Drawing.class);

  @Test
  void theEncodingIsPinned() {
    Drawing drawing =
        new Drawing(300, "é", true, Colour.RED, List.of(new Shape.Dot(), new Shape.Line(5)));

    assertThat(CODEC.encode(drawing).hex())
        .isEqualTo("ac02" + "0102c3a9" + "01" + "03524544" + "02" + "07" + "0205");
    assertThat(CODEC.decode(CODEC.encode(drawing))).isEqualTo(drawing);
  }

  @Test
  void aRecordsOwnChecksApply() {
    Codec<Even> codec = Codec.of(Even.class);
    assertThat(codec.decode(codec.encode(new Even(2)))).isEqualTo(new Even(2));
    assertThatThrownBy(() -> codec.decodeUntrusted(new Encoder().number(3).toBytes()))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("not a valid");
  }

  @Test
  void aBigIntegerHasOneEncoding() {
    Codec<BigInteger> codec = Codec.of(BigInteger.class);
    assertThat(codec.encode(BigInteger.valueOf(128)).hex()).isEqualTo("020080");
    BigInteger large = BigInteger.TEN.pow(90).negate();
    assertThat(codec.decode(codec.encode(large))).isEqualTo(large);
    assertThatThrownBy(() -> codec.decodeUntrusted(Bytes.wrap(new byte[] {2, 0, 1})))
        .hasMessageContaining("shortest form");
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 127, 128, Long.MAX_VALUE, -1, Long.MIN_VALUE})
  void everyNumberComesBack(long number) {
    assertThat(new Decoder(new Encoder().number(number).toBytes()).number()).isEqualTo(number);
  }

  @ParameterizedTest
  @CsvSource({
    "8000, padded number",
    "ffffffffffffffffff02, over 64 bits",
    "0102, neither 0 nor 1",
    "0101ffffff7f, shorter than it claims",
    "01000003524545, unknown Colour",
    "010000035245440109, unknown kind of Shape",
    "010000035245440000, bytes after its end",
  })
  void anyOtherEncodingIsRefused(String hex, String cause) {
    Bytes encoded = Bytes.wrap(HexFormat.of().parseHex(hex));
    assertThatThrownBy(() -> CODEC.decodeUntrusted(encoded))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(cause);
    assertThatThrownBy(() -> CODEC.decode(encoded))
        .isInstanceOf(LocalFault.class)
        .hasMessageContaining(cause);
  }
}
