package org.vatchain.cli.query;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.config.Home;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Text;
import org.vatchain.client.trust.TrustFile;
import org.vatchain.cosmos.light.LightClient;
import org.vatchain.cosmos.light.SignedBlock;
import org.vatchain.cosmos.light.Trusted;
import org.vatchain.node.cometbft.GenesisDocument;
import org.vatchain.testnet.Testnet;

/**
 * What a home trusts: the last block that it verified or, before there is one, its genesis. It
 * trusts one chain, so that a node cannot choose which to be.
 */
final class HomeTrust {
  private static final Logger log = LoggerFactory.getLogger(HomeTrust.class);
  private static final String REMEDY =
      "give --trust-height and --trust-hash of a recent block, from a source that you trust,"
          + " or --trust-node for a node of your own";

  private final TrustFile file;
  private final Path genesisFile;
  private final LightClient client;

  HomeTrust(Path home, LightClient client) {
    this.client = client;
    file = new TrustFile(home);
    Home node = Testnet.existsIn(home) ? Testnet.open(home).nodes().get(0).home() : new Home(home);
    genesisFile = node.genesisJson();
  }

  /** Whether the home has nothing by which a node's headers could be checked. */
  boolean isBlank() {
    return file.read().isEmpty() && genesis().isEmpty();
  }

  /** The block at a height, verified from one that the user names, which the home then trusts. */
  SignedBlock verify(long height, long trustHeight, Hash trustHash) {
    SignedBlock named = client.pinned(trustHeight, trustHash);
    String chainId = named.header().getChainId();
    if (genesis().filter(genesis -> !genesis.chainId().equals(chainId)).isPresent()) {
      throw new BadInput(
          "%s is not of the chain %s; give another --home"
              .formatted(genesisFile, Text.quote(chainId)));
    }
    SignedBlock block = from(named, height);
    remember(block.height() > named.height() ? block : named);
    return block;
  }

  /** The block at a height, verified from what the home trusts. */
  SignedBlock verify(long height) {
    Optional<SignedBlock> last = file.read();
    Optional<Trusted> genesis = last.isPresent() ? Optional.empty() : genesis();
    if (last.isEmpty() && genesis.isEmpty()) {
      throw new BadInput("no block is trusted yet, so no header can be verified; " + REMEDY);
    }
    try {
      SignedBlock block =
          last.map(start -> from(start, height))
              .orElseGet(() -> client.after(genesis.orElseThrow(), height));
      if (block.height() > last.map(SignedBlock::height).orElse(0L)) {
        remember(block);
      }
      return block;
    } catch (BadInput e) {
      throw new BadInput(
          "%s. The trust comes from %s; to replace it, %s"
              .formatted(e.getMessage(), last.isPresent() ? file : genesisFile, REMEDY),
          e);
    }
  }

  private SignedBlock from(SignedBlock start, long height) {
    return height > start.height()
        ? client.after(Trusted.block(start), height)
        : client.before(start, height);
  }

  private Optional<Trusted> genesis() {
    return Files.exists(genesisFile)
        ? GenesisDocument.read(genesisFile).trusted()
        : Optional.empty();
  }

  /** The answer is as good in a home that cannot be written. */
  private void remember(SignedBlock block) {
    try {
      file.write(block);
    } catch (LocalFault e) {
      log.warn("the verified block is not remembered: {}", e.getMessage());
    }
  }
}
