package org.vatchain.app.trace;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.GENESIS;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.server.AppServer;
import org.vatchain.app.testing.TestChain;
import org.vatchain.app.testing.Traces;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.Span;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.text.Json;
import org.vatchain.kernel.api.BlockTrace;
import org.vatchain.worker.protocol.Delivery;

class DeliveryLogTest {
  private static final AppConfig LOGGING = TestChain.CONFIG.with(AppConfig.DELIVERY_LOG, true);

  @TempDir Path directory;

  @Test
  void nodesWriteTheSameLinesWhateverBefellThem() throws IOException {
    List<String> calm;
    try (TestChain chain = TestChain.start(directory.resolve("calm"), LOGGING, GENESIS)) {
      chain.block(call(0, "count"));
      chain.block(call(1, "refuse"));
      calm = Files.readAllLines(chain.home().deliveryLog());
    }

    AppConfig serial = LOGGING.with(AppConfig.SERIAL, true);
    Path home = directory.resolve("troubled");
    try (TestChain chain = TestChain.start(home, serial, GENESIS)) {
      chain.abci().finalizeBlock(2, List.of(call(0, "hang")));
      chain.restart(serial, Disk.DURABLE);
      chain.block(call(0, "count"));
      chain.block(call(1, "count"));
      chain.block(call(2, "count"));
    }
    List<String> before = Files.readAllLines(new Home(home).deliveryLog());
    AppServer.rollBack(new Home(home), serial, 2);
    try (TestChain chain = new TestChain(home, serial, Disk.DURABLE)) {
      chain.block(call(1, "refuse"));
      assertThat(Files.readAllLines(chain.home().deliveryLog())).isEqualTo(calm);
      assertThat(Files.readAllLines(chain.home().undoneDeliveries()))
          .isNotEmpty()
          .isEqualTo(
              before.stream().filter(line -> line.matches("\\{\"height\":[34],.*")).toList());
    }

    assertThat(calm.get(0)).startsWith("{\"height\":0,").contains("\"type\":\"create\"");
    JsonNode counted = Json.parse("a line", calm.get(calm.size() - 2));
    assertThat(counted.path("height").asLong()).isEqualTo(2);
    assertThat(counted.path("name").asText()).isEqualTo("teller");
    assertThat(counted.at("/delivery/body").asText()).startsWith("#[\"count\",");
    assertThat(counted.at("/effects/0/resolutions/0/promise"))
        .isEqualTo(counted.at("/delivery/result"));
    assertThat(counted.at("/effects/0/resolutions/0/body").asText()).isEqualTo("#1");
    assertThat(counted.at("/outcome/type").asText()).isEqualTo("done");
    assertThat(counted.path("computrons").asLong()).isPositive();
    assertThat(counted.path("hash").asText()).matches("[0-9A-F]{64}");
  }

  @Test
  void itIsOffUnlessAskedFor() {
    try (TestChain chain = TestChain.start(directory)) {
      assertThat(chain.home().deliveryLog()).doesNotExist();
    }
  }

  @Test
  void itRotatesAndRewindsAcrossItsFiles() throws IOException {
    Path path = directory.resolve("deliveries.jsonl");
    try (DeliveryLog log = new DeliveryLog(path, 1000)) {
      LongStream.rangeClosed(1, 100).forEach(height -> log.add(block(height)));
      log.awaitWritten();
    }
    assertThat(directory.toFile().listFiles())
        .hasSize(LogFiles.FILES_MAX)
        .allMatch(file -> file.length() < 1500);
    long oldest = heights(path).get(0);
    assertThat(heights(path)).isEqualTo(LongStream.rangeClosed(oldest, 100).boxed().toList());

    Files.writeString(path, "{\"height\":100,\"vat\":\"v", APPEND);
    try (DeliveryLog log = new DeliveryLog(path, 100_000)) {
      log.add(block(101));
      log.awaitWritten();
      assertThat(heights(path)).endsWith(99L, 100L, 101L);

      log.add(block(oldest + 2));
      log.awaitWritten();
      assertThat(heights(path)).containsExactly(oldest, oldest + 1, oldest + 2);
    }
  }

  @Test
  void aLogThatCannotBeWrittenSaysSo() {
    try (DeliveryLog log = new DeliveryLog(directory.resolve("missing/deliveries.jsonl"))) {
      log.add(block(1));
      assertThatThrownBy(log::awaitWritten)
          .isInstanceOf(LocalFault.class)
          .hasMessageContaining("deliveries.jsonl");
    }
  }

  private static ByteString call(long sequence, String method) {
    return TestChain.sign(ALICE, sequence, TestChain.call(ALICE, method, "").build());
  }

  private static BlockTrace block(long height) {
    return new BlockTrace(
        height, List.of(new Traces().step(1, new Delivery.Reap())), Span.NONE, 0, 0);
  }

  private static List<Long> heights(Path path) throws IOException {
    List<String> lines = new ArrayList<>();
    for (String suffix : List.of(".3", ".2", ".1", "")) {
      lines.addAll(Files.readAllLines(Path.of(path + suffix)));
    }
    return lines.stream().map(line -> Json.parse("a line", line).path("height").asLong()).toList();
  }
}
