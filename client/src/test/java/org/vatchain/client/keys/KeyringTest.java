package org.vatchain.client.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.Address;

class KeyringTest {
  private static final Bytes KEY = Mnemonic.generate().secret(HdPath.DEFAULT);

  @TempDir Path home;

  @Test
  void keepsAnEncryptedKeyFromAllButItsPassphrase() throws IOException {
    new Keyring(home).add("alice", StoredKey.encrypted(KEY, "caf\u00e9 au lait"));
    Path file = home.resolve("keyring/alice.json");
    StoredKey stored = new Keyring(home).get("alice");

    assertThat(Files.readString(file)).doesNotContain(KEY.hex());
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(stored.unlock(() -> "cafe\u0301 au lait")).isEqualTo(KEY);
    assertThatThrownBy(() -> stored.unlock(() -> "cafe au lait")).hasMessage("wrong passphrase");
  }

  @Test
  void neverOverwritesAKey() {
    Keyring keyring = new Keyring(home);
    keyring.add("alice", StoredKey.plain(KEY));
    StoredKey other = StoredKey.plain(Mnemonic.generate().secret(HdPath.DEFAULT));

    assertThatThrownBy(() -> keyring.add("alice", other)).hasMessageContaining("already");
    assertThat(keyring.get("alice").secret()).isEqualTo(KEY.hex());
  }

  @Test
  void findsAKeyByItsAddress() {
    StoredKey key = StoredKey.plain(KEY);
    new Keyring(home).add("alice", key);

    assertThat(new Keyring(home).find(key.address())).contains(key);
    assertThatThrownBy(() -> new Keyring(home).get("alicia")).hasMessageEndingWith("it has alice");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "../alice", "a/b", ".hidden", "two words"})
  void refusesANameThatIsNoPlainFileName(String name) {
    assertThatThrownBy(() -> new Keyring(home).add(name, StoredKey.plain(KEY)))
        .isInstanceOf(BadInput.class);
    assertThat(home).isEmptyDirectory();
  }

  @Test
  void refusesANewerFormatAndAKeyThatIsNotItsAddress() throws IOException {
    Path file = Files.writeString(home.resolve("key.json"), "{\"version\": 3}");
    StoredKey swapped = new StoredKey(1, Address.ofModule("x").toString(), false, KEY.hex());

    assertThatThrownBy(() -> StoredKey.read(file)).hasMessageContaining("needs a newer vatd");
    assertThatThrownBy(() -> swapped.unlock(() -> "")).hasMessageContaining("damaged");
  }
}
