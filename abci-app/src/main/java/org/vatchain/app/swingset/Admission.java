package org.vatchain.app.swingset;

import com.google.common.collect.ImmutableSet;
import com.google.protobuf.Message;
import java.math.BigInteger;
import java.util.Optional;
import java.util.stream.Stream;
import org.vatchain.app.bridge.Bridge;
import org.vatchain.app.ibc.MemoCall;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.tx.AnteStep;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.Mode;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.cosmos.tx.TxEnvironment;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.modules.authority.Authority;
import org.vatchain.modules.bank.Bank;
import org.vatchain.proto.swingset.MsgInstallBundle;
import org.vatchain.proto.swingset.MsgSendChunk;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.MsgDropHistory;
import org.vatchain.proto.v1.MsgTerminate;
import org.vatchain.proto.v1.MsgUpgrade;

/** Charges for the kernel's work, and takes room in its inbound queue. */
public record Admission(Authority authority, Bank bank) implements AnteStep {
  /** The messages that may give the kernel work. */
  private static final ImmutableSet<Class<? extends Message>> ACTIONS =
      ImmutableSet.of(
          MsgCall.class,
          MsgDeploy.class,
          MsgUpgrade.class,
          MsgTerminate.class,
          MsgDropHistory.class,
          MsgInstallBundle.class,
          MsgSendChunk.class);

  /** How much room a transaction needs in the queue. The authority can act when that is full. */
  static long room(Transaction.Decoded tx, Address authority) {
    return actionsOf(tx).filter(each -> !isAuthoritys(tx, each, authority)).count();
  }

  static boolean isAuthoritys(
      Transaction.Decoded tx, Transaction.Signed message, Address authority) {
    return message.signer().equals(authority) && tx.hasSignatureFor(message);
  }

  /** Whether a message itself pays the fee for vat work. */
  public static boolean isAction(Message message) {
    return ACTIONS.contains(message.getClass()) || MemoCall.in(message).isPresent();
  }

  /** How many of its messages, at any depth, pay the fee for vat work. */
  public static long actionCount(Transaction.Decoded tx) {
    return actionsOf(tx).count();
  }

  /** Why that much room cannot be had in a queue of that length. */
  static Optional<SdkError> overflow(long length, long room, KernelParams params) {
    int max = params.inboundMax();
    if (room == 0 || length + room <= max) {
      return Optional.empty();
    }
    return Optional.of(
        ErrorCode.MEMPOOL_FULL.because(
            "the kernel's inbound queue has no room for "
                + room
                + " more of its "
                + max
                + " actions"));
  }

  @Override
  public void check(Transaction.Decoded tx, TxEnvironment environment, Context context) {
    long actions = actionCount(tx);
    if (actions == 0) {
      return;
    }
    State state = context.state();
    long bundleBytes = BundleClaims.of(tx.allMessages(), state, 0);
    if (bundleBytes > BundleClaims.QUOTA.max()) {
      throw ErrorCode.TX_TOO_LARGE.because(
          "its bundles have "
              + bundleBytes
              + " bytes, over the limit of "
              + BundleClaims.QUOTA.max());
    }
    Mode mode = environment.mode();
    SwingsetParams params = SwingsetParams.CURRENT.get(state);
    long room = room(tx, authority.address(state));
    long length = Mirror.INBOUND_LENGTH.get(state);
    Optional<SdkError> overflow = overflow(length, room, Pace.kernelParams(state));
    // The mempool has lines of its own, and a proposer holds an action back until there is room.
    if (mode == Mode.DELIVER && overflow.isPresent()) {
      throw overflow.get();
    }
    Mirror.INBOUND_LENGTH.set(state, length + room);
    context.gas().charge(params.actionGas() * actions, "vat action");
    if (actionsOf(tx).allMatch(Admission::installs) && Bridge.isOpen(state)) {
      Prices.of(params).collect(actions, tx, context, bank);
    } else if (mode != Mode.SIMULATE) {
      requireFee(tx, Coins.parse(params.actionFee()), actions);
    }
  }

  /** A proposer may ignore its own gas price, but not this. */
  private static void requireFee(Transaction.Decoded tx, Coins each, long actions) {
    each.amounts()
        .forEach(
            (denom, amount) -> {
              BigInteger due = amount.multiply(BigInteger.valueOf(actions));
              if (!tx.offers(denom, due)) {
                throw ErrorCode.INSUFFICIENT_FEE.because(
                    "insufficient fees for vat work; got: "
                        + tx.feeText()
                        + " required: "
                        + due
                        + denom);
              }
            });
  }

  private static boolean installs(Transaction.Signed each) {
    return each.message() instanceof MsgInstallBundle || each.message() instanceof MsgSendChunk;
  }

  private static Stream<Transaction.Signed> actionsOf(Transaction.Decoded tx) {
    return tx.allMessages().filter(each -> isAction(each.message()));
  }
}
