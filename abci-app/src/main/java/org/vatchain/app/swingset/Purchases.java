package org.vatchain.app.swingset;

import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.List;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.Mode;
import org.vatchain.cosmos.tx.PostStep;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.cosmos.tx.TxEnvironment;
import org.vatchain.kernel.api.Action;
import org.vatchain.modules.authority.Authority;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.MsgUpgrade;

/**
 * Spends the gas that a transaction's messages leave on computrons for its calls, deployments and
 * upgrades, in equal shares. Only gas that the fee pays for at the chain's price buys any, since a
 * proposer may ignore its own.
 */
public record Purchases() implements PostStep {
  /** A simulation's event, whose one attribute is the part of its gas that buys computrons. */
  public static final String QUOTE_EVENT = "vat_computrons";

  /**
   * What a simulation quotes for a new vat, in actions: its start, and months of a small one's
   * rent.
   */
  private static final long DEPLOYMENT_ACTIONS = 100;

  /** An upgrade can also spend its vat's funds. */
  private static final long UPGRADE_ACTIONS = 30;

  /** A start may cost this many ordinary deliveries. */
  private static final long START_FACTOR = 10;

  /** The vat may have changed a little by the time that a simulated call runs. */
  private static final long MARGIN_DIVISOR = 8;

  /** What a message posts for an action that gas is to limit. */
  record Buyer(String actionId, boolean starts) {}

  @Override
  public void finish(Transaction.Decoded tx, TxEnvironment environment, Context context) {
    List<Buyer> buyers = context.collect(Buyer.class);
    if (buyers.isEmpty() || environment.mode() == Mode.SIMULATE) {
      return;
    }
    SwingsetParams params = SwingsetParams.CURRENT.get(context.state());
    Prices prices = Prices.of(params);
    long included = prices.actionComputrons();
    long byFee = prices.boughtBy(feeOf(tx)) - buyers.size() * included;
    long share = Longs.constrainToRange(byFee, 0, prices.boughtByGas(context.gas().left()));
    for (Buyer buyer : buyers) {
      long more = Math.min(share / buyers.size(), room(params, buyer.starts));
      context.gas().charge(prices.gasFor(more), "computrons");
      context.post(new Action.Purchase(buyer.actionId, tx.gasLimit(), included + more));
    }
  }

  /** An action that no transaction brought has what any action includes. */
  static void settleTheRest(Context context) {
    for (Buyer buyer : context.collect(Buyer.class)) {
      long included = SwingsetParams.CURRENT.get(context.state()).rates().actionComputrons();
      context.post(new Action.Purchase(buyer.actionId, 0, included));
    }
  }

  /** The gas that a transaction needs beyond what a simulation of its messages used. */
  public static long gasToQuote(
      Transaction.Decoded tx, StateView state, long dearestCallComputrons) {
    SwingsetParams params = SwingsetParams.CURRENT.get(state);
    Prices prices = Prices.of(params);
    Address authority = new Authority().address(state);
    long needed = dearestCallComputrons + dearestCallComputrons / MARGIN_DIVISOR;
    List<Long> rooms = new ArrayList<>();
    for (Transaction.Signed each : tx.allMessages().toList()) {
      boolean deploys = each.message() instanceof MsgDeploy;
      if (each.message() instanceof MsgCall) {
        rooms.add(room(params, false));
      } else if ((deploys || each.message() instanceof MsgUpgrade)
          && !each.signer().equals(authority)
          && !prices.isFree()) {
        long actions = deploys ? DEPLOYMENT_ACTIONS : UPGRADE_ACTIONS;
        needed = Math.max(needed, actions * prices.actionComputrons());
        rooms.add(room(params, true));
      }
    }
    long more = Math.min(needed - prices.actionComputrons(), rooms.stream().reduce(0L, Math::max));
    return more <= 0 ? 0 : rooms.size() * (prices.gasFor(more) + 1);
  }

  /** How much more than it includes an action could use. */
  private static long room(SwingsetParams params, boolean starts) {
    long limit = params.kernel().deliveryComputronsMax() * (starts ? START_FACTOR : 1);
    return Math.max(0, limit - params.rates().actionComputrons());
  }

  /** The fee has been taken, so it is valid, unless all of it is nothing. */
  private static Coins feeOf(Transaction.Decoded tx) {
    return Coins.fromProto(
        tx.authInfo().getFee().getAmountList().stream()
            .filter(coin -> !coin.getAmount().equals("0"))
            .toList());
  }
}
