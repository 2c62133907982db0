package org.vatchain.cli.tx;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.vatchain.cli.CandidateOptions;
import org.vatchain.cli.DescriptionOptions;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.proto.staking.MsgBeginRedelegate;
import org.vatchain.proto.staking.MsgCancelUnbondingDelegation;
import org.vatchain.proto.staking.MsgDelegate;
import org.vatchain.proto.staking.MsgEditValidator;
import org.vatchain.proto.staking.MsgUndelegate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd tx staking}. */
@Command(
    name = "staking",
    description = "Stake coins with a validator, or become one.",
    footer = {
      "  vatd tx staking delegate node0 1000000ubld --from alice",
      "  vatd tx staking redelegate node0 node1 500000ubld --from alice",
      "  vatd tx staking unbond node1 500000ubld --from alice",
      "  vatd tx staking cancel-unbond node1 500000ubld 120 --from alice",
      "  vatd tx staking create-validator validator.json --from bob",
      "  vatd tx staking edit-validator --commission-rate 0.11 --from bob"
    })
final class StakingTxCommand {
  static final String VALIDATOR = "A valoper address, or its operator's account or key.";

  private static final String UNCHANGED = "[do-not-modify]";

  @Command(description = "Stake coins with a validator.")
  void delegate(
      @Parameters(paramLabel = "VALIDATOR", description = VALIDATOR) String validator,
      @Parameters(paramLabel = "AMOUNT") Coins amount,
      @Mixin TxOptions options) {
    var message = MsgDelegate.newBuilder().setAmount(CandidateOptions.single(amount));
    options.transact(
        tx ->
            tx.send(
                message
                    .setDelegatorAddress(tx.signer())
                    .setValidatorAddress(tx.session().validator(validator))
                    .build()));
  }

  @Command(description = "Move stake to another validator, at once.")
  void redelegate(
      @Parameters(paramLabel = "FROM", description = VALIDATOR) String source,
      @Parameters(paramLabel = "TO", description = VALIDATOR) String destination,
      @Parameters(paramLabel = "AMOUNT") Coins amount,
      @Mixin TxOptions options) {
    var message = MsgBeginRedelegate.newBuilder().setAmount(CandidateOptions.single(amount));
    options.transact(
        tx ->
            tx.send(
                message
                    .setDelegatorAddress(tx.signer())
                    .setValidatorSrcAddress(tx.session().validator(source))
                    .setValidatorDstAddress(tx.session().validator(destination))
                    .build()));
  }

  @Command(description = "Take stake back, which arrives after the unbonding time.")
  void unbond(
      @Parameters(paramLabel = "VALIDATOR", description = VALIDATOR) String validator,
      @Parameters(paramLabel = "AMOUNT") Coins amount,
      @Mixin TxOptions options) {
    var message = MsgUndelegate.newBuilder().setAmount(CandidateOptions.single(amount));
    options.transact(
        tx ->
            tx.send(
                message
                    .setDelegatorAddress(tx.signer())
                    .setValidatorAddress(tx.session().validator(validator))
                    .build()));
  }

  @Command(name = "cancel-unbond", description = "Stake again what is unbonding.")
  void cancelUnbond(
      @Parameters(paramLabel = "VALIDATOR", description = VALIDATOR) String validator,
      @Parameters(paramLabel = "AMOUNT") Coins amount,
      @Parameters(paramLabel = "HEIGHT", description = "At which it began to unbond.") long height,
      @Mixin TxOptions options) {
    var message =
        MsgCancelUnbondingDelegation.newBuilder()
            .setAmount(CandidateOptions.single(amount))
            .setCreationHeight(height);
    options.transact(
        tx ->
            tx.send(
                message
                    .setDelegatorAddress(tx.signer())
                    .setValidatorAddress(tx.session().validator(validator))
                    .build()));
  }

  @Command(name = "create-validator", description = "Become a validator, with stake of your own.")
  void createValidator(
      @Parameters(
              paramLabel = "FILE",
              description =
                  "JSON with pubkey (from: vatd comet show-validator), amount, moniker and commission-rate.")
          Path file,
      @Mixin TxOptions options) {
    ValidatorFile given = ValidatorFile.read(file);
    options.transact(tx -> tx.send(given.message(tx.address())));
  }

  @Command(name = "edit-validator", description = "Change what is given, and keep the rest.")
  void editValidator(
      @Option(names = "--new-moniker", paramLabel = "NAME") @Nullable String moniker,
      @Option(names = "--commission-rate", paramLabel = "RATE", description = "Once a day.")
          @Nullable Dec rate,
      @Option(names = "--min-self-delegation", paramLabel = "N", description = "It can only rise.")
          @Nullable String minimum,
      @Mixin DescriptionOptions description,
      @Mixin TxOptions options) {
    MsgEditValidator.Builder message =
        MsgEditValidator.newBuilder()
            .setDescription(
                description.orElse(UNCHANGED).setMoniker(requireNonNullElse(moniker, UNCHANGED)));
    if (rate != null) {
      message.setCommissionRate(rate.toWire());
    }
    if (minimum != null) {
      message.setMinSelfDelegation(minimum);
    }
    options.transact(
        tx -> tx.send(message.setValidatorAddress(tx.address().toString(Candidate.KIND)).build()));
  }
}
