package org.vatchain.cosmos.coins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.BadInput;

class DecTest {
  private static final Dec ATOM = new Dec(BigInteger.ONE);

  @ParameterizedTest
  @CsvSource({"0.5, 0", "1.5, 2", "2.5, 2", "2.500000000000000001, 3", "-1.5, -2", "-2.5, -2"})
  void halvesRoundToEven(String number, long whole) {
    assertThat(Dec.parse(number).rounded()).isEqualTo(whole);
    assertThat(Dec.parse(number).times(ATOM).atoms()).isEqualTo(whole);
  }

  @Test
  void eachDivisionRoundsItsOwnWay() {
    assertThat(Dec.of(2).dividedBy(Dec.of(3))).hasToString("0.666666666666666667");
    assertThat(Dec.of(2).dividedTruncated(Dec.of(3))).hasToString("0.666666666666666666");
    assertThat(Dec.of(2).dividedBy(BigInteger.valueOf(3))).hasToString("0.666666666666666666");
    assertThat(Dec.ONE.dividedRoundingUp(Dec.of(3))).hasToString("0.333333333333333334");
  }

  @Test
  void aQuotientIsCutAt36PlacesBeforeItIsRounded() {
    // A little over half an atom, but only from the 37th place on.
    assertThat(ATOM.dividedBy(Dec.of(2).minus(ATOM))).isEqualTo(Dec.ZERO);
  }

  @Test
  void theWireHasNoPoint() {
    assertThat(Dec.parse("0.05").toWire()).isEqualTo("50000000000000000");
    assertThat(Dec.fromWire("-50000000000000000")).hasToString("-0.050000000000000000");
    assertThat(Dec.fromWire("")).hasToString("0.000000000000000000");
    assertThatThrownBy(() -> Dec.fromWire("0.05")).isInstanceOf(BadInput.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".5", "5.", "1e3", "+1", "0.0000000000000000001", "1,5"})
  void otherTextIsRefused(String text) {
    assertThatThrownBy(() -> Dec.parse(text)).isInstanceOf(BadInput.class);
  }

  @Test
  void theWholePartHasAtMost256Bits() {
    BigInteger bound = BigInteger.ONE.shiftLeft(256);
    Dec greatest = Dec.of(bound).minus(ATOM);
    assertThat(Dec.fromWire(greatest.toWire())).isEqualTo(greatest);
    assertThatThrownBy(() -> Dec.parse(bound.toString())).hasMessageContaining("256 bits");
  }
}
