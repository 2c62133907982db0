package org.vatchain.node.dev;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.BOB;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.Home;
import org.vatchain.app.server.AppServer;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.text.Json;
import org.vatchain.node.Node;

class DevMaxGasTest {
  @TempDir Path directory;

  @Test
  void theDevChainObeysTheMaxGasOfItsGenesis() throws IOException {
    Home home = new Home(directory);
    Directories.create(home.config());
    ObjectNode genesis = Json.object().put("chain_id", TestChain.CHAIN_ID);
    genesis.putObject("consensus_params").putObject("block").put("max_gas", "1000000");
    Files.writeString(
        home.genesisJson(), genesis.set("app_state", TestChain.GENESIS.toJson()).toString());
    ByteString greedy = TestChain.sign(ALICE, 0, TestChain.send(ALICE, BOB.address(), "1ubld"));
    try (AppServer node = Node.startDev(home, TestChain.CONFIG, Duration.ofSeconds(1))) {
      assertThat(node.chain().mempool().check(greedy, false).getCode()).isEqualTo(41);
    }
  }
}
