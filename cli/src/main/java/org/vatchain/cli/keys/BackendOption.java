package org.vatchain.cli.keys;

import org.vatchain.cdp.Bytes;
import org.vatchain.cli.terminal.Prompt;
import org.vatchain.client.keys.StoredKey;
import picocli.CommandLine.Option;

/** How a new key is stored. Its file says so, and later commands need not be told. */
final class BackendOption {
  private enum Backend {
    FILE,
    TEST
  }

  @Option(
      names = "--keyring-backend",
      paramLabel = "file|test",
      description = "file (the default) encrypts the key; test stores it in the clear.")
  private Backend backend = Backend.FILE;

  StoredKey store(String name, Bytes key) {
    return switch (backend) {
      case FILE -> StoredKey.encrypted(key, Prompt.newPassphrase(name));
      case TEST -> StoredKey.plain(key);
    };
  }
}
