package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.vbank.VbankModule;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.testnet.Testnet;
import org.vatchain.testnet.TestnetManifest;
import org.vatchain.xs.bundler.AgoricStack;

/** The example of {@code docs/agoric.md}, on Agoric's stack and real CometBFT. */
class AgoricIT {
  private static final Path EXAMPLE = Path.of("../examples/agoric").toAbsolutePath();

  @TempDir Path directory;
  private Shell shell;
  private Path net;

  @BeforeEach
  void start() throws IOException {
    shell = new Shell(directory);
    net = directory.resolve("net");
    vatd("testnet up --agoric --validators 1 --base-port " + Shell.freePorts()).ok();
    for (String file : List.of("package.json", "tickets.js", "start-tickets.js", "buy.js")) {
      shell.write(file, TextFiles.read(EXAMPLE.resolve(file)));
    }
    // The stack has the same versions of all that the example needs.
    Files.createSymbolicLink(
        directory.resolve("node_modules"), AgoricStack.directory().resolve("node_modules"));
  }

  @AfterEach
  void stop() {
    if (Testnet.existsIn(net)) {
      Testnet.open(net).stopAll();
    }
    shell.close();
  }

  @Test
  void aCoreEvalStartsAContractAndStockClientsTradeWithIt() {
    shell.write("loop.js", "() => { for (;;); }");
    assertThat(coreEval("loop.js").complaint()).contains("computrons");
    assertThat(coreEval("start-tickets.js --bundle ticketsBundleId=tickets.js").ok())
        .isEqualTo("the core eval has finished");

    JsonNode first = buy("alice", 2);
    assertThat(first.path("tickets").asInt()).isEqualTo(2);
    assertThat(first.path("result").asText()).isEqualTo("enjoy the show");

    vatd("tx wallet provision bob --from carol").ok();
    JsonNode refused = buy("bob", 4);
    assertThat(refused.path("error").asText()).contains("at most 3 tickets");
    assertThat(refused.path("blocks").asInt()).isBetween(1, 2);

    Testnet testnet = Testnet.open(net);
    try (NodeClient node = testnet.node("0").connect()) {
      Function<Address, BigInteger> ist = each -> node.cosmos().balances(each).amountOf("uist");
      assertThat(ist.apply(testnet.key("alice").address())).isEqualTo(999_999_750_000L);
      assertThat(ist.apply(testnet.key("bob").address())).isEqualTo(1_000_000_250_000L);
      assertThat(ist.apply(VbankModule.INSIDE).add(ist.apply(VbankModule.PROVISION)))
          .isEqualTo(1_000_000_000);
      assertThat(Offers.latest(node, "bundles").at("/body/installed").asBoolean()).isTrue();
    }
  }

  private Shell.Result coreEval(String rest) {
    return vatd(
        "tx authority core-eval "
            + EXAMPLE.resolve("permit.json")
            + " "
            + rest
            + " --from authority --timeout 3m");
  }

  private JsonNode buy(String account, int count) {
    return shell.run("node", "buy.js", TestnetManifest.fileIn(net), account, count).json();
  }

  private Shell.Result vatd(String command) {
    return shell.vatd(command + " --home", net);
  }
}
