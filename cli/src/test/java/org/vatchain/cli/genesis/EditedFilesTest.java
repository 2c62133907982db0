package org.vatchain.cli.genesis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.genesis.SwingsetConfig;
import org.vatchain.cdp.BadInput;
import org.vatchain.node.cometbft.GenesisDocument;

/** The three files that people edit, as their editors save them and as they mistype them. */
class EditedFilesTest {
  private static final List<UnaryOperator<String>> WAYS_TO_SAVE =
      List.of(
          text -> "\uFEFF" + text,
          text -> text.replace("\n", "\r\n"),
          text -> text.replace("  ", "\t"),
          text -> text.replace(" = ", "=").replace(": ", " :  "),
          text -> "\n\n" + text.replace("\n", "  \n\n"),
          String::strip);

  enum Kind {
    SCENARIO("scenario.json", SwingsetConfig::read),
    GENESIS("genesis.json", file -> summary(GenesisDocument.read(file))),
    SETTINGS("app.toml", file -> summary(AppConfig.read(file)));

    private final String sample;

    @SuppressWarnings("ImmutableEnumChecker") // The readers hold no state.
    private final Function<Path, Object> reader;

    Kind(String name, Function<Path, Object> reader) {
      this.sample = TextFiles.read(Path.of("src/test/resources/edited", name));
      this.reader = reader;
    }
  }

  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  void howItIsSavedChangesNothing(Kind kind) {
    Object clean = read(kind, kind.sample);

    assertThat(clean.toString()).contains("4321");
    assertThat(WAYS_TO_SAVE)
        .allSatisfy(way -> assertThat(read(kind, way.apply(kind.sample))).isEqualTo(clean));
  }

  @ParameterizedTest
  @CsvSource({
    "SCENARIO, bootstrap, Bootstrap, bootstrap",
    "SCENARIO, parameters, paramters, parameters",
    "SCENARIO, critical, critcal, critical",
    "GENESIS, chain_id, chainId, chain_id",
    "GENESIS, max_gas, maxgas, max_gas",
    "GENESIS, power, powr, power",
    "GENESIS, coins, coin, coins",
    "GENESIS, outcome_blocks, outcome-blocks, outcome_blocks",
    "SETTINGS, halt-height, halt_height, halt-height",
    "SETTINGS, threads, thread, swingset.threads",
    "SETTINGS, swingset, swingsets, swingset.threads"
  })
  void anUnknownKeyIsNamedWithTheNearest(Kind kind, String key, String typo, String nearest) {
    assertThatThrownBy(() -> read(kind, kind.sample.replace(key, typo)))
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll("unknown key", typo, "nearest known one is \"" + nearest + "\"");
  }

  @ParameterizedTest
  @EnumSource
  void aNoBreakSpaceBetweenValuesIsNamed(Kind kind) {
    String pasted = kind.sample.replace(" 4321", "\u00A04321");
    assertThatThrownBy(() -> read(kind, pasted)).hasMessageContainingAll("line ", "no-break space");
  }

  @ParameterizedTest
  @CsvSource({
    "'\"n/a\"', 'outcome_blocks: Not an int64 value: \"n/a\"'",
    "NaN, 'Non-standard token ''NaN'''",
    "4321 // blocks, maybe a (non-standard) comment?"
  })
  void aValueThatIsNoNumberIsNamedWithNoAdviceForProgrammers(String value, String complaint) {
    assertThatThrownBy(() -> read(Kind.GENESIS, Kind.GENESIS.sample.replace("4321", value)))
        .hasMessageEndingWith(complaint);
  }

  @Test
  void aNoBreakSpaceAroundAValueIsDroppedOrNamed() {
    assertThat(read(Kind.SETTINGS, Kind.SETTINGS.sample.replace("9190", "9190\u00A0")))
        .isEqualTo(read(Kind.SETTINGS, Kind.SETTINGS.sample));
    assertThat(read(Kind.GENESIS, Kind.GENESIS.sample.replace("448ja", "448ja\u00A0")))
        .isEqualTo(read(Kind.GENESIS, Kind.GENESIS.sample));
    assertThatThrownBy(() -> read(Kind.GENESIS, Kind.GENESIS.sample.replace("demo", "demo\u00A0")))
        .hasMessageContaining("\"demo<no-break space>\"");
  }

  private Object read(Kind kind, String text) {
    Path file = directory.resolve("edited");
    HomeFiles.write(file, text);
    return kind.reader.apply(file);
  }

  private static Object summary(GenesisDocument genesis) {
    return List.of(genesis.chainId(), genesis.validators(), genesis.appState());
  }

  private static Object summary(AppConfig config) {
    return List.of(
        config.get(AppConfig.HALT_HEIGHT),
        config.get(AppConfig.THREADS),
        config.get(AppConfig.GRPC_ADDRESS));
  }
}
