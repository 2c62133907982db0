package org.vatchain.testnet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.cdp.text.Json;

class TestnetManifestTest {
  /** With the keys that release 0.1.0 wrote. */
  private static final String EARLIER =
      """
      {"version": 1, "chainId": "t", "denom": "ubld", "prefix": "agoric", "hdPath": "m/0",
       "accounts": [], "basePort": 26656, "blockTimeMillis": 1000, "cometbft": null,
       "nodes": [{"name": "node0", "rpc": "http://127.0.0.1:26657", "grpc": "127.0.0.1:26659",
                  "api": "http://127.0.0.1:26660", "peer": "ab@127.0.0.1:26656"}]}
      """;

  @TempDir Path directory;

  @Test
  void anEarlierManifestOpensAndGainsEachNodesMonitor() throws IOException {
    Path file = TestnetManifest.fileIn(directory);
    Files.writeString(file, EARLIER);
    TestnetManifest manifest = TestnetManifest.read(directory);
    manifest.write(directory);

    assertThat(TestnetManifest.read(directory)).isEqualTo(manifest);
    assertThat(Json.parse("the manifest", Files.readString(file)).at("/nodes/0/monitor").asText())
        .isEqualTo("http://127.0.0.1:26665");
  }
}
