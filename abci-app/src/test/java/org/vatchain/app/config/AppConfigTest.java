package org.vatchain.app.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.vatchain.cdp.BadInput;

class AppConfigTest {
  @TempDir Path directory;

  @Test
  void aFileThatOpensRestKeepsTheMonitorOnLoopback() throws IOException {
    Path file = directory.resolve("earlier.toml");
    Files.writeString(file, "[api]\naddress = \"0.0.0.0:1317\"\n");
    AppConfig config = AppConfig.read(file);
    assertThat(config.monitorAddress()).hasValue(HostAndPort.fromString("127.0.0.1:1322"));
    assertThat(config.with(AppConfig.API_ENABLE, false).monitorAddress()).isEmpty();
    assertThatThrownBy(() -> config.with(AppConfig.MONITOR_ADDRESS, "1322"))
        .hasMessageContaining("monitor.address: expected host:port");
  }

  @Test
  void readsWhatItWrote() {
    Path file = new Home(directory).appToml();
    AppConfig.DEFAULT
        .with(AppConfig.ABCI_TRANSPORT, Transport.GRPC)
        .with(AppConfig.HALT_HEIGHT, 7L)
        .write(file);
    AppConfig read = AppConfig.read(file);
    assertThat(read.get(AppConfig.ABCI_TRANSPORT)).isEqualTo(Transport.GRPC);
    assertThat(read.get(AppConfig.HALT_HEIGHT)).isEqualTo(7);
    assertThat(read.get(AppConfig.MINIMUM_GAS_PRICES)).hasToString("0.01ubld");
  }

  @Test
  void readsAFileAsPeopleSaveIt() throws IOException {
    AppConfig config =
        read("\uFEFF[abci]\r\ntransport = \" gRPC \"\r\naddress = \"tcp://127.0.0.1:1\"\r\n");
    assertThat(config.get(AppConfig.ABCI_TRANSPORT)).isEqualTo(Transport.GRPC);
    assertThat(config.get(AppConfig.ABCI_ADDRESS).getPort()).isEqualTo(1);
    assertThat(read("").get(AppConfig.KEEP_HEIGHTS)).isEqualTo(1000);
    assertThat(read("halt-height = \"12\"").get(AppConfig.HALT_HEIGHT)).isEqualTo(12);
  }

  @Test
  void blocksArePrunedUnlessAnEarlierFileKeepsThemAll() throws IOException {
    assertThat(read("").get(AppConfig.MIN_RETAIN_BLOCKS)).isEqualTo(1_000_000);
    assertThat(read("[pruning]\nkeep-blocks = 0").get(AppConfig.MIN_RETAIN_BLOCKS)).isZero();
    assertThatThrownBy(() -> read("min-retain-blocks = 5\n[pruning]\nkeep-blocks = 0"))
        .hasMessageContaining("delete one of the two");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          halt_height = 5             | unknown key "halt_height"; the nearest known one is "halt-height"
          serial = true               | the nearest known one is "swingset.serial"
          halt-height = -1            | halt-height: expected a whole number from 0 up, not -1
          grpc.address = "localhost"  | grpc.address: expected host:port
          minimum-gas-prices = "0.01" | "0.01" is not a gas price
          api.enable = "yes"          | expected true or false
          pruning = "nothing"         | set keep-heights under [pruning]
          halt-height =               | is not valid TOML: line 1
          """)
  void namesWhatIsWrong(String toml, String problem) {
    assertThatThrownBy(() -> read(toml))
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll("app.toml", problem);
  }

  private AppConfig read(String toml) throws IOException {
    return AppConfig.read(Files.writeString(directory.resolve("app.toml"), toml));
  }
}
