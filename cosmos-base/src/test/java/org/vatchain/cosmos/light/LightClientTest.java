package org.vatchain.cosmos.light;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.cosmos.light.RecordedChain.BLOCKS;
import static org.vatchain.cosmos.light.RecordedChain.NOW;
import static org.vatchain.cosmos.light.RecordedChain.VERIFIER;
import static org.vatchain.cosmos.light.RecordedChain.block;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.vatchain.cdp.text.Text;

/** The way from one real block to another, over validators that change until none is left. */
class LightClientTest {
  private static final Trusted GENESIS =
      Trusted.genesis(
          block(1).header().getChainId(),
          1,
          block(1).time(),
          Voters.sorted(Lists.reverse(block(1).voters().inOrder())));

  private final List<Long> fetched = new ArrayList<>();
  private final LightClient client =
      new LightClient(
          VERIFIER,
          height -> {
            fetched.add(height);
            return RecordedChain.at(height);
          },
          NOW);

  @Test
  void everyBlockIsReachedFromTheGenesisAndFromTheLast() {
    for (int height = 1; height <= BLOCKS.size(); height++) {
      assertThat(client.after(GENESIS, height).header()).isEqualTo(block(height).header());
      assertThat(client.before(block(40), height).header()).isEqualTo(block(height).header());
    }
  }

  @Test
  void itFetchesMoreOnlyWhereTheValidatorsHaveChanged() {
    assertThat(client.after(GENESIS, 5).height()).isEqualTo(5);
    assertThat(fetched).containsExactly(5L);
    fetched.clear();
    assertThat(client.after(GENESIS, 40).height()).isEqualTo(40);
    assertThat(fetched).startsWith(40L, 20L).hasSizeLessThan(8);
  }

  @Test
  void aChainOfOtherValidatorsIsRefusedAtItsFirstBlock() {
    Trusted other =
        Trusted.genesis(GENESIS.chainId(), 1, block(1).time(), block(BLOCKS.size()).voters());
    assertThatThrownBy(() -> client.after(other, 5))
        .hasMessageContainingAll("block 1 is not valid", "not those that the trusted block");
  }

  @Test
  void aTrueBlockOfAnotherHeightOrHashIsRefused() {
    LightClient stale = new LightClient(VERIFIER, height -> RecordedChain.at(3), NOW);
    assertThatThrownBy(() -> stale.after(GENESIS, 4)).hasMessageEndingWith("another height");
    assertThatThrownBy(() -> client.pinned(4, block(3).hash()))
        .hasMessageContaining("not the trusted " + Text.hex(block(3).hash()));
  }

  @Test
  void anOldBlockVouchesOnlyForEarlierOnes() {
    LightClient late = new LightClient(VERIFIER, RecordedChain::at, NOW.plus(Duration.ofDays(7)));
    assertThatThrownBy(() -> late.after(Trusted.block(block(3)), 4))
        .hasMessageContaining("past the trusting period");
    assertThat(late.before(block(3), 2).hash()).isEqualTo(block(2).hash());
  }

  @Test
  void theWayBackIsBounded() {
    assertThatThrownBy(() -> client.before(block(3), 0)).hasMessage("the chain begins at block 1");
    assertThatThrownBy(() -> client.before(block(3), -LightClient.BLOCKS_MAX))
        .hasMessageContaining("over 2000 headers away");
  }
}
