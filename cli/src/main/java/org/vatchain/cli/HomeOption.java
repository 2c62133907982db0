package org.vatchain.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.Home;
import org.vatchain.cdp.BadInput;
import org.vatchain.cli.node.RunCommand;
import org.vatchain.cli.terminal.Printable;
import org.vatchain.cli.terminal.Prompt;
import org.vatchain.client.keys.Keyring;
import org.vatchain.cosmos.crypto.AccountKey;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.node.cometbft.GenesisDocument;
import org.vatchain.testnet.Testnet;
import picocli.CommandLine.Option;

/** The {@code --home} option: a node's home, or a testnet's directory. Either has a keyring. */
public final class HomeOption {
  /** Describes an argument that {@link #address} reads. */
  public static final String AN_ADDRESS = "An address, or a key's name.";

  @Option(
      names = "--home",
      paramLabel = "DIR",
      defaultValue = "${env:VATD_HOME}",
      description = "The home directory (default: VATD_HOME, or else ~/.vatd).")
  private @Nullable Path given;

  public Path path() {
    return given == null ? Path.of(System.getProperty("user.home"), ".vatd") : given;
  }

  public Home home() {
    return new Home(path());
  }

  /** The home, which {@code vatd init} must have made. It may have lost files since. */
  public Home initialized() {
    if (Stream.of(home().genesisJson(), home().configToml(), home().host())
        .anyMatch(Files::exists)) {
      adoptPrefix();
      return home();
    } else if (Testnet.existsIn(path())) {
      throw new BadInput(
          path() + " is a testnet; give one node's home, such as " + path().resolve("node0"));
    } else if (Files.exists(RunCommand.kernelIn(path()))) {
      throw new BadInput(path() + " is the home of a \"vatd run\", which has no node");
    }
    throw new BadInput("no node is in " + path() + "; make one with: " + command("init"));
  }

  /** Refuses a home that was named and is not there, lest a mistyped one reach another node. */
  void requireExisting() {
    if (given != null && !Files.isDirectory(given)) {
      throw new BadInput(
          "the home " + given + " does not exist; correct it, or name a node with --grpc");
    }
  }

  /** Takes the prefix of the home's chain, if it has one, for a command that asks no node. */
  public void adoptPrefix() {
    Home node = Testnet.existsIn(path()) ? new Home(path().resolve(Testnet.nodeName(0))) : home();
    if (Files.exists(node.genesisJson())) {
      GenesisDocument.prefixIn(node.genesisJson()).ifPresent(Address::adoptPrefix);
    }
  }

  /** A key of the keyring, to sign with. If it is encrypted, this asks for its passphrase. */
  public PrivateKey key(String name) {
    return new PrivateKey(keyring().get(name).unlock(() -> passphraseOf(name)).array());
  }

  /** The same key's public half, or a key of which the keyring has no more. */
  public AccountKey publicKey(String name) {
    return keyring().get(name).publicKey(() -> passphraseOf(name));
  }

  public Keyring keyring() {
    return new Keyring(path());
  }

  /** An address in Bech32, or the address of a key in the keyring. */
  public Address address(String nameOrAddress) {
    boolean isKey = keyring().names().contains(nameOrAddress);
    return !isKey && looksLikeAddress(nameOrAddress)
        ? Address.parse(nameOrAddress)
        : keyring().get(nameOrAddress).account();
  }

  /** A command to suggest, on this same home. */
  public String command(String arguments) {
    return Installation.command(
        given == null ? arguments : arguments + " --home " + Printable.shellWord(given.toString()));
  }

  private static String passphraseOf(String name) {
    return Prompt.secret("the passphrase of " + name);
  }

  private static boolean looksLikeAddress(String text) {
    return text.matches("(?i)[a-z][a-z0-9]*1[a-z0-9]{20,}");
  }
}
