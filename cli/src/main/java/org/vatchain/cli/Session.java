package org.vatchain.cli;

import com.google.common.net.HostAndPort;
import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.BadInput;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.cosmos.crypto.AccountKey;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.MultisigKey;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.node.dev.DemoChain;
import org.vatchain.node.dev.DevAccounts;
import org.vatchain.proto.auth.BaseAccount;

/**
 * A client command's node and keys. On the dev chain, the accounts that it funds are known by name,
 * whatever the keyring holds.
 *
 * @param monitor where that node's monitor listens, if its home says so
 */
public record Session(NodeClient node, HomeOption home, Optional<HostAndPort> monitor)
    implements AutoCloseable {
  public Address address(String nameOrAddress) {
    return devKey(nameOrAddress)
        .map(PrivateKey::address)
        .orElseGet(() -> home.address(nameOrAddress));
  }

  /** The address of one who is given coins or a right, which anybody could take from a dev key. */
  public Address recipient(String nameOrAddress) {
    Address address = address(nameOrAddress);
    if (DevAccounts.includes(address) && !isDev()) {
      throw new BadInput(address + " is an account of \"vatd dev\", whose key everybody has");
    }
    return address;
  }

  /** A validator's address, by that or by its operator's account. */
  public String validator(String word) {
    boolean isItself = word.startsWith(Address.prefix() + Candidate.KIND + "1");
    return (isItself ? Candidate.parseOperator(word) : address(word)).toString(Candidate.KIND);
  }

  /** The key to sign with. If it is encrypted, this asks for its passphrase. */
  public PrivateKey key(String name) {
    return devKey(name).orElseGet(() -> home.key(name));
  }

  /** The key of a multisig, from the keyring or else from the chain. */
  public Optional<MultisigKey> multisig(String nameOrAddress) {
    return home.keyring()
        .find(nameOrAddress)
        .filter(stored -> !stored.canSign())
        .map(stored -> home.publicKey(nameOrAddress))
        .or(
            () ->
                Optional.of(node.cosmos().account(address(nameOrAddress)))
                    .filter(BaseAccount::hasPubKey)
                    .map(account -> AccountKey.of(account.getPubKey())))
        .filter(MultisigKey.class::isInstance)
        .map(MultisigKey.class::cast);
  }

  @Override
  public void close() {
    node.close();
  }

  private Optional<PrivateKey> devKey(String name) {
    boolean applies = DemoChain.ACCOUNTS.contains(name) && isDev();
    return applies ? Optional.of(DevAccounts.key(name)) : Optional.empty();
  }

  private boolean isDev() {
    return List.of(DevAccounts.CHAIN_ID, DevAccounts.AGORIC_CHAIN_ID)
        .contains(node.vats().status().getChainId());
  }
}
