package org.vatchain.cli;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.node.cometbft.CometKey;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.staking.CommissionRates;
import org.vatchain.proto.staking.MsgCreateValidator;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How a new validator describes itself, and its terms. The defaults are the SDK's. */
public final class CandidateOptions {
  @Option(names = "--commission-rate", paramLabel = "RATE", description = "Default: 0.1.")
  private Dec rate = Dec.parse("0.1");

  @Option(
      names = "--commission-max-rate",
      paramLabel = "RATE",
      description = "For ever (default: 0.2).")
  private Dec maxRate = Dec.parse("0.2");

  @Option(
      names = "--commission-max-change-rate",
      paramLabel = "RATE",
      description = "The most that it may rise in a day (default: 0.01).")
  private Dec maxChangeRate = Dec.parse("0.01");

  @Option(
      names = "--min-self-delegation",
      paramLabel = "N",
      description = "With less of its own it is jailed (default: 1).")
  private String minSelfDelegation = "1";

  @Option(names = "--moniker", paramLabel = "NAME", description = "Default: the key's name.")
  private @Nullable String moniker;

  @Mixin private DescriptionOptions description = new DescriptionOptions();

  public MsgCreateValidator message(Address operator, String keyName, CometKey key, Coins stake) {
    return MsgCreateValidator.newBuilder()
        .setValidatorAddress(operator.toString(Candidate.KIND))
        .setPubkey(new ConsensusKey(key.publicKey()).toAny())
        .setValue(single(stake))
        .setDescription(description.orElse("").setMoniker(requireNonNullElse(moniker, keyName)))
        .setCommission(
            CommissionRates.newBuilder()
                .setRate(rate.toWire())
                .setMaxRate(maxRate.toWire())
                .setMaxChangeRate(maxChangeRate.toWire()))
        .setMinSelfDelegation(minSelfDelegation)
        .build();
  }

  public static Coin single(Coins stake) {
    if (stake.amounts().size() != 1) {
      throw new BadInput("stake is a positive amount of one coin, such as 1000000ubld");
    }
    return stake.toProto().get(0);
  }
}
