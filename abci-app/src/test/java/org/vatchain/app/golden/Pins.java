package org.vatchain.app.golden;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.vatchain.cdp.Hash;
import org.vatchain.proto.abci.ResponseFinalizeBlock;

/**
 * Hashes that today's rules must give, in a file beside the golden chains. A change to one is a
 * change of consensus. {@code -Dvatchain.repin} writes them anew.
 */
public final class Pins {
  private Pins() {}

  /** A block's app hash, and a digest of the rest of what CometBFT hashes or acts on. */
  public static String line(long height, ResponseFinalizeBlock response) {
    ResponseFinalizeBlock.Builder hashed = response.toBuilder().clearEvents();
    hashed
        .getTxResultsBuilderList()
        .forEach(result -> result.clearEvents().clearLog().clearCodespace());
    return "%s %s %s"
        .formatted(
            height,
            HexFormat.of().formatHex(response.getAppHash().toByteArray()),
            Hash.of(hashed.build().toByteArray()).hex().substring(0, 16));
  }

  public static List<String> read(String name) throws IOException {
    return Files.readAllLines(fileOf(name));
  }

  static void check(String name, List<String> lines) throws IOException {
    if (Boolean.getBoolean("vatchain.repin")) {
      Files.write(fileOf(name), lines);
    }
    assertThat(lines).containsExactlyElementsOf(read(name));
  }

  private static Path fileOf(String name) {
    return Path.of("src/test/golden", name + ".txt");
  }
}
