package org.vatchain.cli.node;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.client.trust.TrustFile;
import org.vatchain.cosmos.light.SignedBlock;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.GenesisDocument;
import org.vatchain.node.cometbft.SyncSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code vatd join}. */
@Command(
    name = "join",
    description = "Make the home of a node that joins a running chain by state sync.",
    footerHeading = "%nWithout --peers, the RPC servers are its peers.%n%nExample:%n",
    footer = {
      "  vatd join --rpc http://a.example:26657,http://b.example:26657 \\",
      "    --trust-height 5000 --trust-hash HASH",
      "  vatd start"
    })
public final class JoinCommand implements Runnable {
  @Option(
      names = "--rpc",
      paramLabel = "URL",
      split = ",",
      required = true,
      description = "CometBFT's RPC on nodes of the chain; best two, of different operators.")
  private List<String> servers;

  @Option(
      names = "--trust-height",
      paramLabel = "H",
      description = "A block of the last week, from a source that you trust.")
  private @Nullable Long trustHeight;

  @Option(names = "--trust-hash", paramLabel = "HASH", description = "That block's hash.")
  private @Nullable Hash trustHash;

  @Option(
      names = "--trust-rpc",
      description = "Trust the servers' word instead. For nodes of your own.")
  private boolean trustRpc;

  @Mixin private NewHome newHome;

  @Override
  public void run() {
    newHome.requireUnused();
    SyncSource source = source();
    String genesis = source.fetchGenesis();
    GenesisDocument document = GenesisDocument.parse("the servers' genesis", genesis);
    SignedBlock trusted = source.fetchTrusted();
    SyncSource early = source.beforeSnapshots(newHome.snapshotInterval());
    CometHome comet = newHome.create(document, source::fetchPeers);
    // The genesis is only the servers' word, so proofs must not begin from it.
    new TrustFile(comet.home().root()).write(trusted);
    early.configure(comet.home());
    HomeFiles.write(comet.home().genesisJson(), genesis);
    newHome.report(comet, document.chainId());
    System.err.println("Start it with: " + newHome.option().command("start"));
  }

  private SyncSource source() {
    if (trustRpc && trustHeight == null && trustHash == null) {
      return SyncSource.trustingServers(servers);
    } else if (!trustRpc && trustHeight != null && trustHash != null) {
      return new SyncSource(servers, trustHeight, trustHash);
    }
    throw new BadInput("give both --trust-height and --trust-hash, or else --trust-rpc");
  }
}
