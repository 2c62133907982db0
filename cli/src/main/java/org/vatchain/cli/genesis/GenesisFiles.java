package org.vatchain.cli.genesis;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import org.vatchain.app.genesis.GenesisKeys;
import org.vatchain.app.text.Json;
import org.vatchain.app.text.TextFiles;
import org.vatchain.testnet.cometbft.GenesisDocument;

/** A genesis.json that a person may have edited. */
public final class GenesisFiles {
  private GenesisFiles() {}

  /** Reads and checks it, down to the spelling of CometBFT's keys. */
  @CanIgnoreReturnValue
  public static GenesisDocument read(Path file) {
    String text = TextFiles.read(file);
    GenesisKeys.check(file.toString(), Json.parse(file.toString(), text));
    return GenesisDocument.parse(file.toString(), text);
  }
}
