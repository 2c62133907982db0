package org.vatchain.cli.keys;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.Optional;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.HomeOption;
import org.vatchain.cli.PrefixOption;
import org.vatchain.cli.terminal.Columns;
import org.vatchain.cli.terminal.Output;
import org.vatchain.cli.terminal.Prompt;
import org.vatchain.client.keys.HdPath;
import org.vatchain.client.keys.Keyring;
import org.vatchain.client.keys.Mnemonic;
import org.vatchain.client.keys.StoredKey;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd keys}. */
@Command(
    name = "keys",
    description = "Keep account keys, encrypted unless told otherwise.",
    footer = {
      "  vatd keys add alice",
      "  vatd keys add alice --recover",
      "  vatd keys add bob --pubkey \"$(vatd keys show bob --pubkey --home other)\"",
      "  vatd keys add board --multisig alice,bob,carol --multisig-threshold 2",
      "  vatd keys list",
      "  vatd keys show alice --address",
      "  vatd keys export alice > alice.json",
      "  vatd keys import alice alice.json",
      "  vatd keys delete alice --yes",
      "",
      "Passphrases and mnemonics are asked for, or read in turn from a pipe."
    })
public final class KeysCommand {
  @Command(description = "Make a key and show its mnemonic, recover one, or keep a public key.")
  void add(
      @Parameters(paramLabel = "NAME") String name,
      @Option(names = "--recover", description = "Ask for an existing mnemonic.") boolean recover,
      @Option(
              names = "--hd-path",
              paramLabel = "PATH",
              defaultValue = HdPath.AGORIC,
              description = "Which of the mnemonic's keys (default: ${DEFAULT-VALUE}).")
          HdPath path,
      @Mixin BackendOption backend,
      @Mixin PublicKeyOptions others,
      @Mixin PrefixOption prefix,
      @Mixin HomeOption home,
      @Mixin Output output) {
    prefix.adopt(home);
    home.keyring().checkFree(name);
    Optional<StoredKey> publicOnly = others.key(home).map(StoredKey::publicOnly);
    if (publicOnly.isPresent()) {
      home.keyring().add(name, publicOnly.get());
      output.print(describe(name, publicOnly.get()));
      return;
    }
    Mnemonic mnemonic = recover ? Prompt.mnemonic() : Mnemonic.generate();
    StoredKey key = backend.store(name, mnemonic.secret(path));
    home.keyring().add(name, key);

    ObjectNode json = describe(name, key);
    if (!recover) {
      json.put("mnemonic", mnemonic.phrase());
      System.err.println("Write the mnemonic down: it recovers the key, and is not shown again.");
    }
    output.print(json);
  }

  @Command(description = "List the keys.")
  void list(@Mixin PrefixOption prefix, @Mixin HomeOption home, @Mixin Output output) {
    prefix.adopt(home);
    Keyring keyring = home.keyring();
    ArrayNode json = Json.array();
    Columns table = new Columns("NAME", "ADDRESS", "STORED");
    for (String name : keyring.names()) {
      StoredKey key = keyring.get(name);
      json.add(describe(name, key));
      table.add(
          name, key.account(), key.encrypted() ? "encrypted" : key.canSign() ? "plain" : "public");
    }
    output.print(json, table);
  }

  @Command(description = "Show a key's address.")
  void show(
      @Parameters(paramLabel = "NAME") String name,
      @Option(
              names = {"-a", "--address"},
              description = "Print the address alone.")
          boolean addressOnly,
      @Option(
              names = {"-p", "--pubkey"},
              description = "Print the public key alone, in JSON.")
          boolean publicKeyOnly,
      @Mixin PrefixOption prefix,
      @Mixin HomeOption home,
      @Mixin Output output) {
    prefix.adopt(home);
    if (publicKeyOnly) {
      System.out.println(PublicKeyOptions.toJson(home.publicKey(name)));
      return;
    }
    ObjectNode json = describe(name, home.keyring().get(name));
    output.print(addressOnly ? json.path("address") : json);
  }

  @Command(description = "Print a key under a passphrase, for import elsewhere.")
  void export(
      @Parameters(paramLabel = "NAME") String name,
      @Option(names = "--unarmored-hex", description = "Print the bare private key instead.")
          boolean bare,
      @Mixin HomeOption home) {
    StoredKey stored = home.keyring().get(name);
    Bytes key = stored.unlock(() -> Prompt.secret("the passphrase of " + name));
    if (bare) {
      System.out.println(StoredKey.plain(key).secret());
    } else {
      System.out.print(
          HomeFiles.toJson(
              stored.encrypted() ? stored : StoredKey.encrypted(key, Prompt.newPassphrase(name))));
    }
  }

  @Command(name = "import", description = "Add a key from an export, or from a file of hex digits.")
  void importKey(
      @Parameters(paramLabel = "NAME") String name,
      @Parameters(paramLabel = "FILE") Path file,
      @Mixin BackendOption backend,
      @Mixin PrefixOption prefix,
      @Mixin HomeOption home,
      @Mixin Output output) {
    prefix.adopt(home);
    home.keyring().checkFree(name);
    String text = TextFiles.read(file).strip();
    Bytes key =
        text.startsWith("{")
            ? StoredKey.read(file).unlock(() -> Prompt.secret("the passphrase of " + file))
            : StoredKey.parseHex(text);
    StoredKey stored = backend.store(name, key);
    home.keyring().add(name, stored);
    output.print(describe(name, stored));
  }

  @Command(description = "Remove a key. Only its mnemonic or an export brings it back.")
  void delete(
      @Parameters(paramLabel = "NAME") String name,
      @Option(
              names = {"-y", "--yes"},
              description = "Confirm the deletion.")
          boolean confirmed,
      @Mixin HomeOption home) {
    if (!confirmed) {
      home.adoptPrefix();
      throw new BadInput("deleting " + home.keyring().get(name) + " is for good; add --yes");
    }
    home.keyring().delete(name);
  }

  private static ObjectNode describe(String name, StoredKey key) {
    return Json.object()
        .put("name", name)
        .put("address", key.account().toString())
        .put("encrypted", key.encrypted());
  }
}
