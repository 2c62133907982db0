package org.vatchain.modules.distribution;

import java.util.List;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.modules.authority.Authority;
import org.vatchain.modules.authority.ModuleParams;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.modules.staking.Candidates;
import org.vatchain.modules.staking.Position;
import org.vatchain.modules.staking.Positions;
import org.vatchain.modules.staking.Staking;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.distribution.MsgCommunityPoolSpend;
import org.vatchain.proto.distribution.MsgCommunityPoolSpendResponse;
import org.vatchain.proto.distribution.MsgDepositValidatorRewardsPool;
import org.vatchain.proto.distribution.MsgDepositValidatorRewardsPoolResponse;
import org.vatchain.proto.distribution.MsgFundCommunityPool;
import org.vatchain.proto.distribution.MsgFundCommunityPoolResponse;
import org.vatchain.proto.distribution.MsgSetWithdrawAddress;
import org.vatchain.proto.distribution.MsgSetWithdrawAddressResponse;
import org.vatchain.proto.distribution.MsgWithdrawDelegatorReward;
import org.vatchain.proto.distribution.MsgWithdrawDelegatorRewardResponse;
import org.vatchain.proto.distribution.MsgWithdrawValidatorCommission;
import org.vatchain.proto.distribution.MsgWithdrawValidatorCommissionResponse;

/** Withdrawing, and paying into and out of the pools. */
record DistributionMessages(Distribution distribution, Authority authority) {
  private static final ErrorCode NO_COMMISSION = error(7, "no validator commission to withdraw");
  private static final ErrorCode ADDRESS_FIXED = error(8, "set withdraw address disabled");
  private static final ErrorCode POOL_SHORT =
      error(9, "community pool does not have sufficient coins to distribute");

  private static final int DEPOSIT_BITS_MAX = 192;

  void addTo(Registry registry) {
    registry.errors(NO_COMMISSION, ADDRESS_FIXED, POOL_SHORT);
    registry.message(
        MessageType.of(
            MsgSetWithdrawAddress.getDefaultInstance(),
            "cosmos-sdk/MsgModifyWithdrawAddress",
            "delegator_address",
            DistributionMessages::setWithdrawAddress));
    registry.message(
        MessageType.of(
            MsgWithdrawDelegatorReward.getDefaultInstance(),
            "cosmos-sdk/MsgWithdrawDelegationReward",
            "delegator_address",
            this::withdrawReward));
    registry.message(
        MessageType.of(
                MsgWithdrawValidatorCommission.getDefaultInstance(),
                "cosmos-sdk/MsgWithdrawValCommission",
                "validator_address",
                this::withdrawCommission)
            .signedAs(Candidate.KIND));
    registry.message(
        MessageType.of(
            MsgFundCommunityPool.getDefaultInstance(),
            "cosmos-sdk/MsgFundCommunityPool",
            "depositor",
            this::fundPool));
    registry.message(
        MessageType.of(
            MsgCommunityPoolSpend.getDefaultInstance(),
            "cosmos-sdk/distr/MsgCommunityPoolSpend",
            "authority",
            this::spendPool));
    registry.message(
        MessageType.of(
            MsgDepositValidatorRewardsPool.getDefaultInstance(),
            "cosmos-sdk/distr/MsgDepositValRewards",
            "depositor",
            this::depositRewards));
  }

  private static MsgSetWithdrawAddressResponse setWithdrawAddress(
      MsgSetWithdrawAddress message, MessageContext context) {
    Address to = payable(context, "withdraw address", message.getWithdrawAddress());
    ADDRESS_FIXED.refuseIf(
        !DistributionModule.PARAMS.get(context.state()).getWithdrawAddrEnabled());
    Distribution.WITHDRAW_TO.put(context.state(), context.signer().bytes(), to);
    context.events().emit("set_withdraw_address", "withdraw_address", to);
    return MsgSetWithdrawAddressResponse.getDefaultInstance();
  }

  private MsgWithdrawDelegatorRewardResponse withdrawReward(
      MsgWithdrawDelegatorReward message, MessageContext context) {
    Candidate validator =
        Candidates.get(context.state(), Staking.operatorIn(message.getValidatorAddress()));
    Position.Held delegation =
        Positions.delegation(context.state(), context.signer(), validator.operator());
    List<Coin> paid = distribution.payReward(context, validator, delegation);
    distribution.afterChange(context, validator, delegation);
    return MsgWithdrawDelegatorRewardResponse.newBuilder().addAllAmount(paid).build();
  }

  private MsgWithdrawValidatorCommissionResponse withdrawCommission(
      MsgWithdrawValidatorCommission message, MessageContext context) {
    Earnings earnings = Earnings.of(context.state(), context.signer());
    NO_COMMISSION.refuseIf(earnings.commission().isEmpty());
    Coins paid = distribution.payOut(context, context.signer(), earnings.commission());
    earnings.withoutCommission(DecCoins.of(paid)).store(context.state(), context.signer());
    context.events().emit("withdraw_commission", "amount", paid);
    return MsgWithdrawValidatorCommissionResponse.newBuilder().addAllAmount(paid.toProto()).build();
  }

  private MsgFundCommunityPoolResponse fundPool(
      MsgFundCommunityPool message, MessageContext context) {
    distribution.fund(context, context.signer(), coins(message.getAmountList()));
    return MsgFundCommunityPoolResponse.getDefaultInstance();
  }

  private MsgCommunityPoolSpendResponse spendPool(
      MsgCommunityPoolSpend message, MessageContext context) {
    ModuleParams.requireAuthority(authority, context);
    Coins coins = coins(message.getAmountList());
    Address to = payable(context, "recipient", message.getRecipient());
    coins
        .amounts()
        .forEach(
            (denom, amount) ->
                POOL_SHORT.refuseIf(
                    Distribution.changePool(context.state(), denom, Dec.of(amount.negate()))
                            .signum()
                        < 0));
    distribution.bank.move(context, Distribution.ACCOUNT, to, coins);
    return MsgCommunityPoolSpendResponse.getDefaultInstance();
  }

  private MsgDepositValidatorRewardsPoolResponse depositRewards(
      MsgDepositValidatorRewardsPool message, MessageContext context) {
    Coins coins = coins(message.getAmountList());
    distribution.bank.move(context, context.signer(), Distribution.ACCOUNT, coins);
    Candidate validator =
        Candidates.get(context.state(), Staking.operatorIn(message.getValidatorAddress()));
    RewardDenoms.requireAll(context.state(), coins);
    // What one token has earned must stay a number that clients can read, however often this comes.
    ErrorCode.INVALID_COINS.refuseIf(
        coins.amounts().values().stream().anyMatch(amount -> amount.bitLength() > DEPOSIT_BITS_MAX),
        "a deposit has at most " + DEPOSIT_BITS_MAX + " bits");
    Distribution.reward(context, validator, DecCoins.of(coins));
    return MsgDepositValidatorRewardsPoolResponse.getDefaultInstance();
  }

  private static Coins coins(List<Coin> amount) {
    ErrorCode.INVALID_COINS.refuseIf(amount.isEmpty(), "the amount is empty");
    return ErrorCode.INVALID_COINS.unlessValid("amount", () -> Coins.fromProto(amount));
  }

  private static Address payable(Context context, String role, String text) {
    Address address =
        ErrorCode.INVALID_ADDRESS.unlessValid("invalid " + role, () -> Address.parse(text));
    ErrorCode.UNAUTHORIZED.refuseIf(
        context.isBlocked(address), address + " is not allowed to receive external funds");
    return address;
  }

  private static ErrorCode error(int number, String words) {
    return new ErrorCode(DistributionModule.NAME, number, words);
  }
}
