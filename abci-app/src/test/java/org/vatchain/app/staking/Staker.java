package org.vatchain.app.staking;

import com.google.protobuf.Timestamp;
import java.math.BigInteger;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.modules.genutil.Gentx;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.proto.abci.Misbehavior;
import org.vatchain.proto.abci.VoteInfo;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.distribution.MsgWithdrawDelegatorReward;
import org.vatchain.proto.distribution.MsgWithdrawValidatorCommission;
import org.vatchain.proto.slashing.MsgUnjail;
import org.vatchain.proto.staking.CommissionRates;
import org.vatchain.proto.staking.Description;
import org.vatchain.proto.staking.MsgBeginRedelegate;
import org.vatchain.proto.staking.MsgCancelUnbondingDelegation;
import org.vatchain.proto.staking.MsgCreateValidator;
import org.vatchain.proto.staking.MsgDelegate;
import org.vatchain.proto.staking.MsgUndelegate;

/** An account, and the messages that it can send as a delegator or an operator. */
public record Staker(PrivateKey key, String denom) {
  public static Staker named(String name) {
    return new Staker(TestChain.key(name), "ubld");
  }

  public static ConsensusKey consensusKey(int number) {
    return ConsensusKey.of(TestChain.validatorKey(number));
  }

  public static VoteInfo vote(ConsensusKey key, long power, boolean present) {
    return VoteInfo.newBuilder()
        .setValidator(voter(key, power))
        .setBlockIdFlag(present ? 2 : 1)
        .build();
  }

  public static Misbehavior doubleSign(ConsensusKey key, long power, long height, Timestamp time) {
    return Misbehavior.newBuilder()
        .setType(1)
        .setValidator(voter(key, power))
        .setHeight(height)
        .setTime(time)
        .build();
  }

  public Coin coin(long amount) {
    return Coins.coin(denom, BigInteger.valueOf(amount));
  }

  public String address() {
    return key.address().toString();
  }

  public String operator() {
    return key.address().toString(Candidate.KIND);
  }

  public MsgCreateValidator create(ConsensusKey consensus, long tokens, String rate) {
    return MsgCreateValidator.newBuilder()
        .setValidatorAddress(operator())
        .setPubkey(consensus.toAny())
        .setValue(coin(tokens))
        .setDescription(
            Description.newBuilder().setMoniker("v" + consensus.bytes().hex().substring(0, 4)))
        .setCommission(
            CommissionRates.newBuilder()
                .setRate(Dec.parse(rate).toWire())
                .setMaxRate(Dec.parse("0.6").toWire())
                .setMaxChangeRate(Dec.parse("0.1").toWire()))
        .setMinSelfDelegation("1")
        .build();
  }

  public Gentx gentx(int number, long tokens, String rate) {
    return Gentx.sign(
        TestChain.RULES, key, TestChain.CHAIN_ID, create(consensusKey(number), tokens, rate));
  }

  public MsgDelegate delegate(String validator, long tokens) {
    return MsgDelegate.newBuilder()
        .setDelegatorAddress(address())
        .setValidatorAddress(validator)
        .setAmount(coin(tokens))
        .build();
  }

  public MsgUndelegate undelegate(String validator, long tokens) {
    return MsgUndelegate.newBuilder()
        .setDelegatorAddress(address())
        .setValidatorAddress(validator)
        .setAmount(coin(tokens))
        .build();
  }

  public MsgBeginRedelegate redelegate(String from, String to, long tokens) {
    return MsgBeginRedelegate.newBuilder()
        .setDelegatorAddress(address())
        .setValidatorSrcAddress(from)
        .setValidatorDstAddress(to)
        .setAmount(coin(tokens))
        .build();
  }

  public MsgCancelUnbondingDelegation cancel(String validator, long tokens, long height) {
    return MsgCancelUnbondingDelegation.newBuilder()
        .setDelegatorAddress(address())
        .setValidatorAddress(validator)
        .setAmount(coin(tokens))
        .setCreationHeight(height)
        .build();
  }

  public MsgWithdrawDelegatorReward withdraw(String validator) {
    return MsgWithdrawDelegatorReward.newBuilder()
        .setDelegatorAddress(address())
        .setValidatorAddress(validator)
        .build();
  }

  public MsgWithdrawValidatorCommission withdrawCommission() {
    return MsgWithdrawValidatorCommission.newBuilder().setValidatorAddress(operator()).build();
  }

  public MsgUnjail unjail() {
    return MsgUnjail.newBuilder().setValidatorAddr(operator()).build();
  }

  private static org.vatchain.proto.abci.Validator voter(ConsensusKey key, long power) {
    return org.vatchain.proto.abci.Validator.newBuilder()
        .setAddress(key.address().toByteString())
        .setPower(power)
        .build();
  }
}
