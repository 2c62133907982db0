package org.vatchain.cosmos.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ascii;
import java.util.Random;
import org.bitcoinj.base.Bech32;
import org.junit.jupiter.api.Test;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;

class AddressTest {
  private static final Address SHORT = Address.ofModule("test");

  @Test
  void everyLengthThatTheSdkTakesIsReadBack() {
    for (int size = 1; size <= 255; size++) {
      byte[] bytes = new byte[size];
      new Random(size).nextBytes(bytes);
      Address address = new Address(Bytes.wrap(bytes));
      assertThat(Address.parse(address.toString())).isEqualTo(address);
      assertThat(Address.parse(Ascii.toUpperCase(address.toString()))).isEqualTo(address);
    }
  }

  @Test
  void aChangeOfAnyCharacterIsRefused() {
    String text = SHORT.toString();
    for (int i = 0; i < text.length(); i++) {
      for (char other = ' '; other <= 0x80; other++) {
        String changed = text.substring(0, i) + other + text.substring(i + 1);
        if (!changed.equals(text)) {
          assertRefused(changed, "decoding bech32 failed");
        }
      }
    }
  }

  @Test
  void namesWhatElseIsWrong() {
    byte[] bytes = SHORT.bytes().array();
    assertRefused(Address.bech32("agoric", new byte[256]), "1 to 255 bytes, not 256");
    assertRefused(Address.bech32("agoric", new byte[0]), "1 to 255 bytes, not 0");
    assertRefused(Address.bech32("cosmos", bytes), "expected agoric, got cosmos");
    assertRefused(Bech32.encodeBytes(Bech32.Encoding.BECH32M, "agoric", bytes), "is Bech32m");
  }

  private static void assertRefused(String text, String cause) {
    assertThatThrownBy(() -> Address.parse(text))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(cause);
  }
}
