package org.vatchain.cli.tx;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.Home;
import org.vatchain.cdp.BadInput;
import org.vatchain.cli.HomeOption;
import org.vatchain.client.grpc.VatQueries;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.modules.authority.Payees;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.proto.distribution.MsgCommunityPoolSpend;
import org.vatchain.proto.distribution.MsgDepositValidatorRewardsPool;
import org.vatchain.proto.distribution.MsgFundCommunityPool;
import org.vatchain.proto.distribution.MsgSetWithdrawAddress;
import org.vatchain.proto.distribution.MsgWithdrawDelegatorReward;
import org.vatchain.proto.distribution.MsgWithdrawValidatorCommission;
import org.vatchain.proto.distribution.QueryDelegatorRequest;
import org.vatchain.proto.distribution.QueryGrpc;
import org.vatchain.proto.v1.MsgSetPayee;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd tx distribution}. */
@Command(
    name = "distribution",
    description = "Withdraw rewards, and use the community pool.",
    footer = {
      "  vatd tx distribution withdraw-rewards node0 --from alice",
      "  vatd tx distribution withdraw-all-rewards --from alice",
      "  vatd tx distribution withdraw-validator-commission --from node0",
      "  vatd tx distribution set-withdraw-addr bob --from alice",
      "  vatd tx distribution set-payee bob --from alice",
      "  vatd tx distribution fund-community-pool 1000ubld --from alice",
      "  vatd tx distribution fund-validator-rewards-pool node0 1000ubld --from alice",
      "  vatd tx distribution community-pool-spend bob 1000ubld --from authority"
    })
final class DistributionTxCommand {

  @Command(name = "withdraw-rewards", description = "Take what one delegation has earned.")
  void withdrawRewards(
      @Parameters(paramLabel = "VALIDATOR", description = StakingTxCommand.VALIDATOR)
          String validator,
      @Option(names = "--commission", description = "And your validator's commission.")
          boolean commission,
      @Mixin TxOptions options) {
    options.transact(
        tx -> {
          Message reward = reward(tx, tx.session().validator(validator));
          tx.send(commission ? new Message[] {reward, commission(tx)} : new Message[] {reward});
        });
  }

  @Command(
      name = "withdraw-all-rewards",
      description = "Take what all your delegations have earned.")
  void withdrawAllRewards(@Mixin TxOptions options) {
    options.transact(
        tx -> {
          QueryDelegatorRequest request =
              QueryDelegatorRequest.newBuilder().setDelegatorAddress(tx.signer()).build();
          List<String> validators =
              tx.session()
                  .node()
                  .ask(QueryGrpc.getDelegatorValidatorsMethod(), request)
                  .getValidatorsList();
          if (validators.isEmpty()) {
            throw new BadInput(tx.signer() + " has no delegation");
          }
          tx.send(validators.stream().map(each -> reward(tx, each)).toArray(Message[]::new));
        });
  }

  @Command(
      name = "withdraw-validator-commission",
      description = "Take your validator's commission.")
  void withdrawCommission(@Mixin TxOptions options) {
    options.transact(tx -> tx.send(commission(tx)));
  }

  @Command(name = "set-withdraw-addr", description = "Have your rewards paid to another account.")
  void setWithdrawAddress(
      @Parameters(paramLabel = "TO", description = HomeOption.AN_ADDRESS) String to,
      @Mixin TxOptions options) {
    options.transact(
        tx ->
            tx.send(
                MsgSetWithdrawAddress.newBuilder()
                    .setDelegatorAddress(tx.signer())
                    .setWithdrawAddress(tx.session().recipient(to).toString())
                    .build()));
  }

  @Command(
      name = "set-payee",
      description =
          "On a chain that an authority runs: say who gets this node's share of the fees.")
  void setPayee(
      @Parameters(paramLabel = "PAYEE", description = HomeOption.AN_ADDRESS) String payee,
      @Option(
              names = "--node-home",
              paramLabel = "DIR",
              description = "Whose validator key signs (default: the home's).")
          @Nullable Path nodeHome,
      @Mixin TxOptions options) {
    options.transact(
        tx -> {
          CometHome comet =
              new CometHome(
                  nodeHome == null ? tx.session().home().initialized() : new Home(nodeHome));
          if (comet.remoteSigner().isPresent()) {
            throw new BadInput(
                "this node's key is with its remote signer; ask the authority to name the payee");
          }
          VatQueries chain = tx.session().node().vats();
          ByteString key = ByteString.copyFrom(comet.validatorKey().publicKey().array());
          long named =
              chain.validators().stream()
                  .filter(each -> each.getPubKey().equals(key))
                  .mapToLong(each -> each.getPayeesNamed())
                  .sum();
          Address to = tx.session().recipient(payee);
          byte[] proof =
              comet.signAsValidator(Payees.statement(chain.status().getChainId(), to, named));
          tx.send(
              MsgSetPayee.newBuilder()
                  .setSender(tx.signer())
                  .setPubKey(key)
                  .setPayee(to.toString())
                  .setProof(ByteString.copyFrom(proof))
                  .build());
        });
  }

  @Command(name = "fund-community-pool", description = "Give coins to the community pool.")
  void fundPool(@Parameters(paramLabel = "COINS") Coins coins, @Mixin TxOptions options) {
    var message = MsgFundCommunityPool.newBuilder().addAllAmount(coins.toProto());
    options.transact(tx -> tx.send(message.setDepositor(tx.signer()).build()));
  }

  @Command(
      name = "fund-validator-rewards-pool",
      description = "Give coins to a validator's delegators.")
  void fundValidator(
      @Parameters(paramLabel = "VALIDATOR", description = StakingTxCommand.VALIDATOR)
          String validator,
      @Parameters(paramLabel = "COINS") Coins coins,
      @Mixin TxOptions options) {
    var message = MsgDepositValidatorRewardsPool.newBuilder().addAllAmount(coins.toProto());
    options.transact(
        tx ->
            tx.send(
                message
                    .setDepositor(tx.signer())
                    .setValidatorAddress(tx.session().validator(validator))
                    .build()));
  }

  @Command(
      name = "community-pool-spend",
      description = "As the authority, or with --propose: pay from the community pool.")
  void spendPool(
      @Parameters(paramLabel = "TO", description = HomeOption.AN_ADDRESS) String to,
      @Parameters(paramLabel = "COINS") Coins coins,
      @Mixin TxOptions options) {
    var message = MsgCommunityPoolSpend.newBuilder().addAllAmount(coins.toProto());
    options.transact(
        tx ->
            tx.send(
                message
                    .setAuthority(tx.signer())
                    .setRecipient(tx.session().recipient(to).toString())
                    .build()));
  }

  private static Message reward(TxSession tx, String validator) {
    return MsgWithdrawDelegatorReward.newBuilder()
        .setDelegatorAddress(tx.signer())
        .setValidatorAddress(validator)
        .build();
  }

  private static Message commission(TxSession tx) {
    return MsgWithdrawValidatorCommission.newBuilder()
        .setValidatorAddress(tx.address().toString(Candidate.KIND))
        .build();
  }
}
