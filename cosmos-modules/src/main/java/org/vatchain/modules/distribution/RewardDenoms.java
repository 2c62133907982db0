package org.vatchain.modules.distribution;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.modules.authority.Authority;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.staking.Staking;
import org.vatchain.modules.transfer.DenomTrace;
import org.vatchain.proto.v1.MsgAddRewardDenom;
import org.vatchain.proto.v1.MsgAddRewardDenomResponse;
import org.vatchain.proto.v1.QueryRewardDenomsRequest;
import org.vatchain.proto.v1.QueryRewardDenomsResponse;

/**
 * The denominations in which validators are paid, besides the staked coin. Every block rewrites
 * each validator's amounts of them all, so there must be a limit, which no stranger can use up.
 */
final class RewardDenoms {
  static final String GENESIS_KEY = "reward_denoms";

  private static final int OTHERS_MAX = 32;
  private static final String FULL =
      "rewards are paid in " + OTHERS_MAX + " other denominations already";
  private static final StoreMap<Boolean> OTHERS =
      StoreMap.of(Rewards.STORE, "denom/", Boolean.class);

  private RewardDenoms() {}

  static void addTo(Registry registry, Authority authority) {
    registry.message(
        MessageType.of(
            MsgAddRewardDenom.getDefaultInstance(),
            "vatchain/AddRewardDenom",
            "authority",
            (message, context) -> {
              authority.require(context, "add a denomination of rewards");
              String denom = message.getDenom();
              ErrorCode.INVALID_COINS.refuseIf(
                  Bank.SUPPLY.find(context.state(), Bytes.of(denom)).isEmpty(),
                  Text.quote(denom) + " has no supply");
              ErrorCode.INVALID_COINS.refuseIf(!add(context.state(), denom), FULL);
              return MsgAddRewardDenomResponse.getDefaultInstance();
            }));
    registry
        .queries()
        .add(
            QueryRouter.method(
                "vatchain.v1.Query/RewardDenoms",
                QueryRewardDenomsRequest.getDefaultInstance(),
                QueryRewardDenomsResponse.getDefaultInstance()),
            "/vatchain/v1/reward_denoms",
            (request, context) ->
                QueryRewardDenomsResponse.newBuilder().addAllDenoms(all(context.state())).build());
  }

  static void load(State state, Fields appState) {
    for (String denom : appState.list(GENESIS_KEY, each -> Coins.checkDenom(Fields.text(each)))) {
      if (!add(state, denom)) {
        throw new BadInput(GENESIS_KEY + ": " + FULL);
      }
    }
  }

  static void export(StateView state, ObjectNode appState) {
    all(state).forEach(appState.putArray(GENESIS_KEY)::add);
  }

  /** The part of the coins that can be a reward. */
  static Coins admit(State state, Coins coins) {
    Coins admitted = Coins.NONE;
    for (String denom : coins.amounts().keySet()) {
      if (admit(state, denom)) {
        admitted = admitted.plus(Coins.of(denom, coins.amountOf(denom)));
      }
    }
    return admitted;
  }

  static void requireAll(State state, Coins coins) {
    for (String denom : coins.amounts().keySet()) {
      ErrorCode.INVALID_COINS.refuseIf(
          !admit(state, denom),
          isVoucher(denom) ? "the authority has not made " + denom + " a reward" : FULL);
    }
  }

  private static boolean admit(State state, String denom) {
    return isVoucher(denom) ? has(state, denom) : add(state, denom);
  }

  /** Only the genesis and the authority can bring about any other denomination. */
  private static boolean isVoucher(String denom) {
    return denom.startsWith(DenomTrace.VOUCHER_PREFIX);
  }

  /** Says whether there was room. */
  private static boolean add(State state, String denom) {
    if (!has(state, denom)) {
      if (all(state).size() == OTHERS_MAX) {
        return false;
      }
      OTHERS.put(state, Bytes.of(denom), true);
    }
    return true;
  }

  private static boolean has(StateView state, String denom) {
    return denom.equals(Staking.denom(state)) || OTHERS.find(state, Bytes.of(denom)).isPresent();
  }

  private static List<String> all(StateView state) {
    return OTHERS.allIds(state).stream().map(Bytes::text).toList();
  }
}
