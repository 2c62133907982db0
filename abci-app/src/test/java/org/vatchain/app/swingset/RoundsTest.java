package org.vatchain.app.swingset;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.testing.TestChain;
import org.vatchain.app.vstorage.StoragePath;
import org.vatchain.app.vstorage.Vstorage;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.proto.v1.QueryOutcomeResponse;

/** The host answers a vat within the block. */
class RoundsTest {
  private Town town;

  @BeforeEach
  void start(@TempDir Path directory) {
    town = new Town(directory);
    town.deploy(TestChain.AUTHORITY, "shop");
    town.chain.block();
  }

  @AfterEach
  void stop() {
    town.close();
  }

  @Test
  void aCallThatAwaitsTheHostTwentyTimesEndsInItsOwnBlock() {
    QueryOutcomeResponse outcome = talk(20);

    assertThat(outcome.getSettledHeight()).isEqualTo(outcome.getQueuedHeight());
    assertThat(cell().path("values").valueStream().map(JsonNode::asInt))
        .containsExactlyElementsOf(IntStream.range(0, 20).boxed().toList());
  }

  @Test
  void aLongerTalkIsSpreadOverBlocksAndLosesNothing() {
    QueryOutcomeResponse outcome = talk(100);

    assertThat(outcome.getState()).isEqualTo(QueryOutcomeResponse.State.FULFILLED);
    assertThat(outcome.getSettledHeight() - outcome.getQueuedHeight()).isEqualTo(3);
    assertThat(Iterables.getLast(cell().path("values")).asInt()).isEqualTo(99);
  }

  private QueryOutcomeResponse talk(int turns) {
    return town.chain.settle(TestChain.BOB, Town.call("shop", "talk", String.valueOf(turns)));
  }

  private JsonNode cell() {
    try (StoreView state = town.chain.node().chain().view(0)) {
      return Json.parse("the cell", Vstorage.data(state, StoragePath.parse("published.shop")));
    }
  }
}
