package org.vatchain.app.ibc;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.protobuf.Message;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.release.Version;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.sdk.BlockTime;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.store.KeyRange;
import org.vatchain.cosmos.store.Overlay;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.Context;

/** The chain's rules over a state in memory, for the many messages that need no proof of ours. */
final class Desk {
  /** A message, and the time of its block. */
  record Step(Instant time, Message message) {}

  private static final StateView NOTHING =
      new StateView() {
        @Override
        public @Nullable Bytes get(Bytes key) {
          return null;
        }

        @Override
        public List<Bytes> keys(KeyRange range, boolean reverse, int limit) {
          return List.of();
        }
      };

  final State state;

  Desk(String chainId) {
    state = new Overlay(NOTHING);
    ChainState.IDENTITY.set(state, new ChainState.Identity(chainId, Version.APP));
  }

  private Desk(StateView base) {
    state = new Overlay(base);
  }

  /** A desk whose changes do not reach this one. */
  Desk fork() {
    return new Desk(state);
  }

  Context context(Instant time) {
    BlockTime block = new BlockTime(1, time.toEpochMilli());
    ChainState.LAST_BLOCK.set(state, block);
    return Context.ofBlock(TestChain.RULES, state, block, OptionalLong.empty());
  }

  /** Gives the refusal, if there is one. */
  Optional<SdkError> run(Step step) {
    try {
      context(step.time()).dispatch(step.message());
      return Optional.empty();
    } catch (SdkError refusal) {
      return Optional.of(refusal);
    }
  }

  /** The keys and values of a store that begin so. */
  Map<Bytes, Bytes> entries(StoreKey store, String prefix) {
    KeyRange range = KeyRange.withPrefix(store.qualify(Bytes.of(prefix)));
    return Maps.toMap(state.keys(range, false, 10_000), key -> requireNonNull(state.get(key)));
  }
}
