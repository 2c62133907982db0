package org.vatchain.cli.testnet;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Transport;
import org.vatchain.app.genesis.StakedGenesis;
import org.vatchain.cdp.BadInput;
import org.vatchain.cli.HomeOption;
import org.vatchain.cli.Installation;
import org.vatchain.cli.NamingOptions;
import org.vatchain.cli.node.AgoricOption;
import org.vatchain.cli.node.CometOption;
import org.vatchain.cli.terminal.Activity;
import org.vatchain.cli.terminal.Output;
import org.vatchain.node.cometbft.CometBinary;
import org.vatchain.node.cometbft.GenesisDocument;
import org.vatchain.testnet.Testnet;
import org.vatchain.testnet.TestnetManifest;
import org.vatchain.testnet.TestnetPlan;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code vatd testnet up}. */
@Command(
    name = "up",
    description = "Make a testnet, or resume the one in the home. Returns once blocks flow.",
    footer = "  vatd testnet up --validators 4 --grpc-nodes 1,3 --serial-nodes 2 --home net")
final class UpCommand implements Runnable {
  private static final Logger log = LoggerFactory.getLogger(UpCommand.class);

  @Option(names = "--validators", paramLabel = "N", description = "How many (default: 4).")
  private @Nullable Integer validators;

  @Option(
      names = "--base-port",
      paramLabel = "P",
      description = "Node i takes ten ports from P + 10i (default: ${DEFAULT-VALUE}).")
  private int basePort = 26656;

  @Option(names = "--chain-id", paramLabel = "ID", description = "Default: ${DEFAULT-VALUE}.")
  private String chainId = "vatchain-testnet";

  @Option(
      names = "--block-time",
      paramLabel = "TIME",
      description = "The pause after each block (default: 1s).")
  private Duration blockTime = Duration.ofSeconds(1);

  @Option(
      names = "--snapshot-interval",
      paramLabel = "K",
      description = "Take a state-sync snapshot every K blocks (default: ${DEFAULT-VALUE}).")
  private long snapshotInterval = 20;

  @Option(
      names = "--grpc-nodes",
      paramLabel = "I",
      split = ",",
      description = "The nodes, by number, whose CometBFT uses gRPC and not the socket.")
  private List<Integer> grpcNodes = new ArrayList<>();

  @Option(
      names = "--serial-nodes",
      paramLabel = "I",
      split = ",",
      description = "The nodes, by number, that run one delivery at a time.")
  private List<Integer> serialNodes = new ArrayList<>();

  @Option(
      names = "--staking",
      description = "Let stake choose the validators, and proposals govern.")
  private boolean staking;

  @Mixin private NamingOptions naming;
  @Mixin private AgoricOption agoric;
  @Mixin private CometOption comet;
  @Mixin private HomeOption home;
  @Mixin private Output output;

  @Override
  public void run() {
    Testnet testnet =
        Testnet.existsIn(home.path()) ? resume() : Testnet.create(home.path(), plan());
    Activity.now("waiting for blocks to flow");
    testnet.startAll(Installation.script());
    StatusReport.of(testnet).print(output);
    System.err.println();
    System.err.println(
        "Accounts and addresses are in " + TestnetManifest.fileIn(home.path()) + ". Try:");
    for (String next :
        List.of("tx call counter increment 5 --from alice", "testnet load", "testnet down")) {
      System.err.println("  " + home.command(next));
    }
  }

  private Testnet resume() {
    Testnet testnet = Testnet.open(home.path());
    GenesisDocument genesis = GenesisDocument.read(testnet.nodes().get(0).home().genesisJson());
    int made = genesis.validators().size();
    if (staking && !StakedGenesis.isStaked(genesis.appState())) {
      throw new BadInput(
          home.path() + " holds a testnet without staking; a new one needs another home");
    } else if (validators != null && validators != made) {
      throw new BadInput(
          "%s holds a testnet of %s validators; a new one needs another home"
              .formatted(home.path(), made));
    }
    comet.given().ifPresent(testnet::use);
    log.info("resuming the testnet in {}, with the settings that it was made with", home.path());
    return testnet;
  }

  private TestnetPlan plan() {
    if (naming.areGiven() && agoric.isGiven()) {
      throw new BadInput(
          "Agoric's stack needs its own prefix and coin; leave out --prefix and --denom");
    }
    int count = requireNonNullElse(validators, 4);
    if (count < 1 || count > TestnetPlan.VALIDATORS_MAX) {
      throw new BadInput(
          "--validators is from 1 to " + TestnetPlan.VALIDATORS_MAX + ", not " + count);
    }
    for (int index : Iterables.concat(grpcNodes, serialNodes)) {
      if (index < 0 || index >= count) {
        throw new BadInput("there is no node " + index + ": they count from 0 to " + (count - 1));
      }
    }
    return new TestnetPlan(
        chainId,
        IntStream.range(0, count).mapToObj(this::settings).toList(),
        demo -> agoric.applyTo(naming.applyTo(demo)),
        staking,
        basePort,
        blockTime,
        comet.given().map(CometBinary::executable).orElse(null));
  }

  private AppConfig settings(int index) {
    return agoric
        .applyTo(AppConfig.defaultsIn(naming.naming().denom()))
        .with(
            AppConfig.ABCI_TRANSPORT, grpcNodes.contains(index) ? Transport.GRPC : Transport.SOCKET)
        .with(AppConfig.SERIAL, serialNodes.contains(index))
        .with(AppConfig.SNAPSHOT_INTERVAL, snapshotInterval);
  }
}
