package org.vatchain.cli.testnet;

import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.HomeOption;
import org.vatchain.cli.Installation;
import org.vatchain.cli.terminal.Output;
import org.vatchain.testnet.Load;
import org.vatchain.testnet.Testnet;
import org.vatchain.testnet.TestnetNode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd testnet}. */
@Command(
    name = "testnet",
    description = "Run a network of validators on this machine, with real CometBFT.",
    subcommands = {UpCommand.class, TestnetJoinCommand.class},
    footer = {
      "  vatd testnet up --validators 4 --home net",
      "  vatd testnet status --home net",
      "  vatd testnet load --seconds 30 --home net",
      "  vatd testnet kill node2 --home net",
      "  vatd testnet stop node2 --home net",
      "  vatd testnet restart node2 --home net",
      "  vatd testnet join --home net",
      "  vatd testnet down --home net"
    })
public final class TestnetCommand {
  private static final Logger log = LoggerFactory.getLogger(TestnetCommand.class);
  private static final long LOAD_SECONDS_MAX = Duration.ofDays(7).toSeconds();

  @Command(description = "Show each node's height and app hash. Fails if any two disagree.")
  void status(@Mixin HomeOption home, @Mixin Output output) {
    StatusReport report = StatusReport.of(Testnet.open(home.path()));
    report.print(output);
    report.requireAgreement();
    log.info("no two nodes differ at any height shown");
  }

  @Command(description = "Send signed calls to the example vats, and count their outcomes.")
  void load(
      @Option(
              names = "--seconds",
              paramLabel = "S",
              defaultValue = "10",
              description = "For how long (default: ${DEFAULT-VALUE}).")
          long seconds,
      @Option(
              names = "--rate",
              paramLabel = "N",
              defaultValue = "30",
              description = "Calls a second, at most (default: ${DEFAULT-VALUE}).")
          int rate,
      @Mixin HomeOption home,
      @Mixin Output output) {
    if (seconds < 1 || seconds > LOAD_SECONDS_MAX) {
      throw new BadInput("--seconds is from 1 to " + LOAD_SECONDS_MAX + ", not " + seconds);
    } else if (rate < 1 || rate > Load.RATE_MAX) {
      throw new BadInput("--rate is from 1 to " + Load.RATE_MAX + ", not " + rate);
    }
    Load.Tally tally = Load.run(Testnet.open(home.path()), rate, Duration.ofSeconds(seconds));
    output.print(
        Json.object()
            .put("sent", tally.sent())
            .put("fulfilled", tally.fulfilled())
            .put("rejected", tally.rejected())
            .put("unsettled", tally.unsettled())
            .put("refused", tally.refused()));
    if (tally.fulfilled() == 0) {
      throw new LocalFault("no call was fulfilled; see: " + home.command("testnet status"));
    }
  }

  @Command(description = "End a node with SIGKILL.")
  void kill(@Parameters(paramLabel = "NODE") String name, @Mixin HomeOption home) {
    TestnetNode node = Testnet.open(home.path()).node(name);
    if (!node.isRunning()) {
      throw new BadInput(node.name() + " is not running");
    }
    node.process().kill();
    log.info("killed {}", node.name());
  }

  @Command(description = "Stop one node cleanly.")
  void stop(@Parameters(paramLabel = "NODE") String name, @Mixin HomeOption home) {
    TestnetNode node = Testnet.open(home.path()).node(name);
    node.process().stop();
    log.info("{} is stopped", node.name());
  }

  @Command(
      description = "Start a node again, stopping it first if it runs. Waits till it catches up.")
  void restart(@Parameters(paramLabel = "NODE") String name, @Mixin HomeOption home) {
    Testnet testnet = Testnet.open(home.path());
    TestnetNode node = testnet.node(name);
    node.process().stop();
    testnet.start(Installation.script(), node);
    log.info("{} is running, at height {}", node.name(), node.height());
  }

  @Command(description = "Stop every node. Their state stays, and up resumes it.")
  void down(@Mixin HomeOption home) {
    Testnet.open(home.path()).stopAll();
    log.info("every node is stopped");
  }
}
