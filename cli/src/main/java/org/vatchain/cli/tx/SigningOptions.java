package org.vatchain.cli.tx;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cli.HomeOption;
import org.vatchain.cli.NodeOption;
import org.vatchain.cli.PrefixOption;
import org.vatchain.cli.Session;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.MultisigKey;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.tx.TxDraft;
import org.vatchain.proto.auth.BaseAccount;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What a signature is for: the node's word, or else the user's. */
final class SigningOptions {
  /** The keys, and the chain, that one command signs with. */
  interface Desk {
    Address address(String name);

    PrivateKey key(String name);

    Optional<MultisigKey> multisig(String name);

    TxDraft.Signing signingFor(Address account);
  }

  @Option(names = "--offline", description = "Ask no node. The next three options are then needed.")
  private boolean offline;

  @Option(
      names = "--chain-id",
      paramLabel = "ID",
      description = "Sign for this chain or not at all.")
  private @Nullable String chainId;

  @Option(
      names = {"-a", "--account-number"},
      paramLabel = "N",
      description = "Default: the node's word.")
  private @Nullable Long accountNumber;

  @Option(
      names = {"-s", "--sequence"},
      paramLabel = "N",
      description = "Default: the node's word.")
  private @Nullable Long sequence;

  @Mixin private PrefixOption prefix;
  @Mixin private NodeOption node;

  void with(Consumer<Desk> steps) {
    if (!offline) {
      try (Session session = node.open()) {
        steps.accept(new Online(session));
      }
    } else if (chainId == null || accountNumber == null || sequence == null) {
      throw new BadInput("--offline needs --chain-id, --account-number and --sequence");
    } else {
      prefix.adopt(node.home());
      steps.accept(new Offline(node.home(), new TxDraft.Signing(chainId, accountNumber, sequence)));
    }
  }

  private record Offline(HomeOption home, TxDraft.Signing signing) implements Desk {
    @Override
    public Address address(String name) {
      return home.address(name);
    }

    @Override
    public PrivateKey key(String name) {
      return home.key(name);
    }

    @Override
    public Optional<MultisigKey> multisig(String name) {
      return home.publicKey(name) instanceof MultisigKey key ? Optional.of(key) : Optional.empty();
    }

    @Override
    public TxDraft.Signing signingFor(Address account) {
      return signing;
    }
  }

  private final class Online implements Desk {
    private final Session session;

    Online(Session session) {
      this.session = session;
    }

    @Override
    public Address address(String name) {
      return session.address(name);
    }

    @Override
    public PrivateKey key(String name) {
      return session.key(name);
    }

    @Override
    public Optional<MultisigKey> multisig(String name) {
      return session.multisig(name);
    }

    @Override
    public TxDraft.Signing signingFor(Address address) {
      String actual = session.node().vats().requireChain(chainId).getChainId();
      BaseAccount account = session.node().cosmos().account(address);
      return new TxDraft.Signing(
          actual,
          requireNonNullElse(accountNumber, account.getAccountNumber()),
          requireNonNullElse(sequence, account.getSequence()));
    }
  }
}
