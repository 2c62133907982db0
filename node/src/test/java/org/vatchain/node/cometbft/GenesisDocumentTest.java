package org.vatchain.node.cometbft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.crypto.Address;

class GenesisDocumentTest {
  private static final CometKey KEY =
      CometKey.fromBase64("yJ5k5shSGJEapoobUojI9xqkg0yIK+BDnuEgAchsTMg=");
  private static final GenesisDocument GENESIS =
      GenesisDocument.create("demo", Genesis.of(Address.ofModule("test")))
          .withValidator(new GenesisDocument.Validator(KEY, 10, "first"));

  @TempDir Path directory;

  @Test
  void namesAValidatorAsCometBftDoes() {
    assertThat(KEY.address()).isEqualTo("A6A767AFE3D275E3F55D48653E96331DF3F2AE51");
  }

  @Test
  void readsAFileWithAByteOrderMarkAndWindowsLineEnds() throws IOException {
    Path file = directory.resolve("saved.json");
    Files.writeString(file, "\uFEFF" + text().replace("\n", "\r\n"));

    GenesisDocument read = GenesisDocument.read(file);

    assertThat(read.chainId()).isEqualTo("demo");
    assertThat(read.validators()).isEqualTo(GENESIS.validators());
    assertThat(read.appState()).isEqualTo(GENESIS.appState());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "chain_id"     | "chainid"      | the nearest known one is "chain_id"
          "demo"         | "a b"          | a chain id is
          "power" : "10" | "power" : "0"  | power is a positive number
          "power" : "10" | "power" : 10   | in quotes
          "A6A767        | "B6A767        | the address of validator
          yJ5k5shS       | ''             | has 32 bytes
          Z",            | ",             | genesis_time is written like
          Z",            | +02:00",       | in UTC and with seconds
          height" : "1"  | height" : 1    | initial_height is a whole number in quotes
          "22020096"     | "500000"       | must not be over block.max_bytes
          "22020096"     | "104857601"    | at most 104857600
          "100000"       | null           | max_age_num_blocks must be given as 1 or more
          "172800000000000" | "48h"       | a whole number of nanoseconds
          "ed25519"      | "rsa"          | pub_key_types must be
          """)
  void namesWhatIsWrong(String good, String bad, String complaint) {
    assertThatThrownBy(() -> GenesisDocument.parse("genesis.json", text().replace(good, bad)))
        .isInstanceOf(BadInput.class)
        .hasMessageStartingWith("genesis.json: ")
        .hasMessageContaining(complaint);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"2030-01-31 12:00:00Z", "2030-01-31T14:00:00+02:00", "2030-01-31 07:00 -05:00"})
  void saysHowToWriteATimeThatCometBftCannotRead(String time) {
    String edited = text().replaceFirst("[0-9-]{10}T[0-9:]{8}Z", time);
    assertThatThrownBy(() -> GenesisDocument.parse("genesis.json", edited))
        .hasMessageEndingWith("; write 2030-01-31T12:00:00Z");
  }

  @Test
  void saysHowToMendTheLayoutOfTheSdk() {
    ObjectNode sdk = (ObjectNode) Json.parse("it", text());
    ObjectNode consensus = sdk.putObject("consensus");
    consensus.set("params", sdk.remove("consensus_params"));
    consensus.set("validators", sdk.remove("validators"));
    sdk.put("app_name", "simd").put("initial_height", 1);
    assertThatThrownBy(() -> GenesisDocument.parse("genesis.json", sdk.toString()))
        .hasMessageContainingAll("Cosmos SDK 0.50", "consensus.params to consensus_params");
  }

  @Test
  void aChainIsLaunchedOnlyIfItsBlocksHaveRoomForTheirVotes() {
    withBlockBytes(6716).requireFitToLaunch();
    withBlockBytes(-1).requireFitToLaunch();
    GenesisDocument crowded =
        withBlockBytes(6716)
            .withValidator(
                new GenesisDocument.Validator(CometKey.fromBase64("A".repeat(43) + "="), 1, "b"));
    assertThatThrownBy(crowded::requireFitToLaunch)
        .hasMessageEndingWith("over 1 validators, the most that block.max_bytes has room for");
  }

  private GenesisDocument withBlockBytes(long bytes) {
    return GenesisDocument.parse(
        "genesis.json", text().replace("22020096", Long.toString(bytes)).replace("1048576", "0"));
  }

  @Test
  void refusesAValidatorTwice() {
    assertThatThrownBy(() -> GENESIS.withValidator(new GenesisDocument.Validator(KEY, 1, "again")))
        .hasMessageContaining("listed twice");
  }

  private String text() {
    Path file = directory.resolve("genesis.json");
    GENESIS.write(file);
    return TextFiles.read(file);
  }
}
