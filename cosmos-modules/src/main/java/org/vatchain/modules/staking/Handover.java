package org.vatchain.modules.staking;

import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.modules.authority.Authority;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.modules.authority.Payees;
import org.vatchain.modules.authority.Validators;
import org.vatchain.proto.v1.MsgHandOver;
import org.vatchain.proto.v1.MsgHandOverResponse;
import org.vatchain.proto.v1.MsgOpenStaking;
import org.vatchain.proto.v1.MsgOpenStakingResponse;

/**
 * How a chain passes from its authority to its stake, in two steps, so that it never lacks
 * validators. First stake may be put up, and then it takes over.
 */
record Handover(Authority authority) {

  private static final Item<Boolean> OPEN = Item.of(Candidates.STORE, "open", Boolean.class);

  static boolean isOpen(StateView state) {
    return OPEN.find(state).isPresent();
  }

  static void open(State state) {
    OPEN.set(state, true);
  }

  static void requireOpen(StateView state) {
    ErrorCode.NOT_SUPPORTED.refuseIf(
        !isOpen(state), "an authority chooses this chain's validators, and has not opened staking");
  }

  /**
   * A running validator's key is public, and whoever staked with it would get its vote. A genesis
   * is trusted.
   */
  static void requireOwnKey(ConsensusKey key, MessageContext context) {
    State state = context.state();
    ErrorCode.UNAUTHORIZED.refuseIf(
        context.block().height() > 0
            && !Validators.areChosenByStake(state)
            && Validators.has(state, key.bytes())
            && Payees.find(state, key.bytes())
                .filter(payee -> payee.address().equals(context.signer()))
                .isEmpty(),
        "that key validates now, so only its payee may create a validator with it");
  }

  void addTo(Registry registry) {
    registry.message(
        MessageType.of(
            MsgOpenStaking.getDefaultInstance(),
            "vatchain/OpenStaking",
            "authority",
            (message, context) -> {
              authority.require(context, "open staking");
              open(context.state());
              return MsgOpenStakingResponse.getDefaultInstance();
            }));
    registry.message(
        MessageType.of(
            MsgHandOver.getDefaultInstance(),
            "vatchain/HandOver",
            "authority",
            (message, context) -> handOver(context)));
  }

  private MsgHandOverResponse handOver(MessageContext context) {
    State state = context.state();
    authority.require(context, "hand over the chain");
    requireOpen(state);
    if (!Validators.areChosenByStake(state)) {
      requireQuorumIsRunning(state);
      Validators.leaveToStake(state);
    }
    authority.handTo(state, Authority.GOV);
    return MsgHandOverResponse.getDefaultInstance();
  }

  /** Only keys that validate now are known to have a node, and nobody could undo a halt. */
  private static void requireQuorumIsRunning(StateView state) {
    long total = 0;
    long running = 0;
    for (Candidate winner : Election.winners(state)) {
      total += winner.pool().power();
      running += Validators.has(state, winner.key().bytes()) ? winner.pool().power() : 0;
    }
    ErrorCode.INVALID_REQUEST.refuseIf(
        3 * running <= 2 * total,
        "keys that validate now must have over two thirds of the staked power, and have %s of %s"
            .formatted(running, total));
  }
}
