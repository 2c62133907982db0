package org.vatchain.client.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ascii;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.BadInput;

class MnemonicTest {
  /** Public test data. CosmJS derived the key and the address below from it. */
  private static final String PHRASE =
      "will rotate when index morning boat trophy pet roast old such explain traffic tree camera"
          + " erosion undo joke lazy stable dose rhythm ride amazing";

  @Test
  void derivesTheKeyThatWalletsDo() {
    Mnemonic mnemonic = Mnemonic.parse(PHRASE);

    assertThat(mnemonic.secret(HdPath.DEFAULT).hex())
        .isEqualTo("c79dad205c696f52439c2ed5ecd44cc81556a47355690279008f7ad6c5e4328d");
    assertThat(mnemonic.derive(HdPath.DEFAULT).address())
        .hasToString("agoric1le9r20q8qctq6ce2y98jhnem4h8a55gy9njnma");
  }

  @Test
  void readsAPhraseInAnySpacingAndCase() {
    String untidy = "  " + Ascii.toUpperCase(PHRASE).replace(" ", " \t ") + "\r\n";

    assertThat(Mnemonic.parse(untidy).phrase()).isEqualTo(PHRASE);
  }

  @Test
  void saysWhatIsWrongWithAPhraseWithoutQuotingIt() {
    assertThatThrownBy(() -> Mnemonic.parse(PHRASE.replace("index", "indx")))
        .hasMessage("word 4 of the mnemonic is not a BIP-39 word")
        .hasNoCause();
    assertThatThrownBy(() -> Mnemonic.parse(PHRASE.replace("will rotate", "rotate will")))
        .hasMessageContaining("checksum");
    assertThatThrownBy(() -> Mnemonic.parse("will rotate")).hasMessageContaining("not 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "m", "44'/564'", "m/-1", "m/4294967296", "m/0''"})
  void refusesAMalformedPath(String path) {
    assertThatThrownBy(() -> new HdPath(path)).isInstanceOf(BadInput.class);
  }
}
