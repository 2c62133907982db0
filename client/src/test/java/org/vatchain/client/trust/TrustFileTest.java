package org.vatchain.client.trust;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.cdp.text.Json;

class TrustFileTest {
  @TempDir Path home;

  @Test
  void aBlockIsReadBackUnlessItsFileIsDamagedOrNewer() {
    Path file = home.resolve("trust.json");
    String text = TextFiles.read(Path.of("src/test/resources/trust.json"));
    TrustFile trust = new TrustFile(home);
    assertThat(trust.read()).isEmpty();

    HomeFiles.write(file, text);
    trust.write(trust.read().orElseThrow());
    assertThat(Json.parse("it", TextFiles.read(file))).isEqualTo(Json.parse("it", text));

    HomeFiles.write(file, text.replace("\"height\": 20", "\"height\": 21"));
    assertThatThrownBy(trust::read).hasMessageContaining("trust.json is damaged");
    HomeFiles.write(file, text.replace("\"block\": \"", "\"block\": \"AAAA"));
    assertThatThrownBy(trust::read).hasMessageContaining("trust.json is damaged");
    HomeFiles.write(file, "{\"version\": 2}");
    assertThatThrownBy(trust::read).hasMessageContaining("needs a newer vatd");
  }
}
