package org.vatchain.modules.ibc;

import com.google.common.base.CaseFormat;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import java.time.Instant;
import java.util.Optional;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Damage;
import org.vatchain.cosmos.proof.TreeFormat;
import org.vatchain.cosmos.sdk.BlockTime;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.proto.ibc.tendermint.ClientState;
import org.vatchain.proto.ibc.tendermint.ConsensusState;

/** One light client as it is stored: its terms, and the consensus states that it has verified. */
record TendermintClient(String id, ClientState terms) {
  static final String TYPE = "07-tendermint";

  /** Only an active client verifies anything. */
  enum Standing {
    ACTIVE,
    /** Its latest consensus state is past the trusting period. */
    EXPIRED,
    /** Its chain's validators have been shown to misbehave. */
    FROZEN;

    @Override
    public String toString() {
      return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, name());
    }
  }

  static Optional<TendermintClient> find(StateView state, String id) {
    return IbcStore.clientState(id)
        .find(state)
        .map(packed -> new TendermintClient(id, unpack(packed, ClientState.class)));
  }

  static TendermintClient get(StateView state, String id) {
    return find(state, id).orElseThrow(() -> IbcError.CLIENT_NOT_FOUND.because(id));
  }

  @CanIgnoreReturnValue
  static TendermintClient active(Context context, String id) {
    TendermintClient client = get(context.state(), id);
    Standing standing = client.standing(context.state(), context.block());
    IbcError.CLIENT_NOT_ACTIVE.unless(
        standing == Standing.ACTIVE, "client (%s) status is %s", id, standing);
    return client;
  }

  IbcHeight latest() {
    return IbcHeight.of(terms.getLatestHeight());
  }

  TreeFormat format() {
    return TreeFormat.ofStores(terms.getProofSpecsList()).orElseThrow();
  }

  Standing standing(StateView state, BlockTime now) {
    if (!IbcHeight.of(terms.getFrozenHeight()).equals(IbcHeight.ZERO)) {
      return Standing.FROZEN;
    }
    return hasExpired(consensus(state, latest()), now) ? Standing.EXPIRED : Standing.ACTIVE;
  }

  Optional<ConsensusState> findConsensus(StateView state, IbcHeight height) {
    return IbcStore.consensusState(id, height)
        .find(state)
        .map(packed -> unpack(packed, ConsensusState.class));
  }

  ConsensusState consensus(StateView state, IbcHeight height) {
    return findConsensus(state, height)
        .orElseThrow(
            () ->
                IbcError.CONSENSUS_NOT_FOUND.because(
                    "the client %s has not been updated to height %s".formatted(id, height)));
  }

  /** A state to verify against. Those from before a recovery may be of the fork that froze it. */
  ConsensusState believed(StateView state, IbcHeight height) {
    IbcHeight oldest = IbcStore.RECOVERIES.find(state, Bytes.of(id)).orElse(IbcHeight.ZERO);
    IbcError.CONSENSUS_NOT_FOUND.unless(
        !height.isBelow(oldest), "the client %s was recovered at height %s", id, oldest);
    return consensus(state, height);
  }

  /** The nearest consensus state below or above a height that has none. */
  Optional<ConsensusState> nearest(StateView state, IbcHeight height, boolean below) {
    return IbcStore.arrivals(id).ids(state, height.id(), below, 1).stream()
        .findFirst()
        .map(found -> consensus(state, IbcHeight.fromId(found)));
  }

  void save(State state) {
    IbcStore.clientState(id).set(state, Any.pack(terms, "/"));
  }

  void add(State state, IbcHeight height, ConsensusState consensus, BlockTime arrival) {
    IbcStore.consensusState(id, height).set(state, Any.pack(consensus, "/"));
    IbcStore.arrivals(id).put(state, height.id(), arrival);
  }

  /** Each update drops one, so an active client's states do not pile up. */
  void dropOldestIfExpired(State state, BlockTime now) {
    IbcHeight oldest = IbcHeight.fromId(IbcStore.arrivals(id).ids(state, 1).get(0));
    if (hasExpired(consensus(state, oldest), now)) {
      IbcStore.consensusState(id, oldest).remove(state);
      IbcStore.arrivals(id).remove(state, oldest.id());
    }
  }

  private boolean hasExpired(ConsensusState consensus, BlockTime now) {
    return !ClientTerms.timeOf(consensus)
        .plus(ClientTerms.verifier(terms).trustingPeriod())
        .isAfter(Instant.ofEpochMilli(now.timeMillis()));
  }

  private static <M extends Message> M unpack(Any stored, Class<M> type) {
    try {
      return stored.unpack(type);
    } catch (InvalidProtocolBufferException e) {
      throw new Damage("a light client's state", e);
    }
  }
}
