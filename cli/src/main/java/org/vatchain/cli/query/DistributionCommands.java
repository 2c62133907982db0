package org.vatchain.cli.query;

import com.google.protobuf.Message;
import org.vatchain.proto.distribution.QueryCommunityPoolRequest;
import org.vatchain.proto.distribution.QueryDelegationRewardsRequest;
import org.vatchain.proto.distribution.QueryDelegatorRequest;
import org.vatchain.proto.distribution.QueryGrpc;
import org.vatchain.proto.distribution.QueryParamsRequest;
import org.vatchain.proto.distribution.QueryValidatorRequest;
import org.vatchain.proto.distribution.QueryValidatorSlashesRequest;
import org.vatchain.proto.v1.QueryRewardDenomsRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code vatd query distribution}. */
@Command(
    name = "distribution",
    description = "Rewards, commission and the community pool.",
    footer = {
      "  vatd query distribution rewards alice",
      "  vatd query distribution rewards-by-validator alice node0",
      "  vatd query distribution withdraw-addr alice",
      "  vatd query distribution commission node0",
      "  vatd query distribution validator-outstanding-rewards node0",
      "  vatd query distribution validator-distribution-info node0",
      "  vatd query distribution slashes node0 1 5000",
      "  vatd query distribution community-pool",
      "  vatd query distribution reward-denoms",
      "  vatd query distribution params"
    })
final class DistributionCommands {
  private static final String VALIDATOR = StakingCommands.VALIDATOR;

  @Command(description = "What an account's delegations have earned.")
  void rewards(@Parameters(paramLabel = "ACCOUNT") String account, @Mixin QueryOptions options) {
    options.ask(
        it -> it.print(QueryGrpc.getDelegationTotalRewardsMethod(), ofDelegator(it, account)));
  }

  @Command(name = "rewards-by-validator", description = "What one delegation has earned.")
  void rewardsByValidator(
      @Parameters(paramLabel = "ACCOUNT") String account,
      @Parameters(paramLabel = "VALIDATOR", description = VALIDATOR) String validator,
      @Mixin QueryOptions options) {
    options.ask(
        it ->
            it.print(
                QueryGrpc.getDelegationRewardsMethod(),
                QueryDelegationRewardsRequest.newBuilder()
                    .setDelegatorAddress(it.address(account))
                    .setValidatorAddress(it.session().validator(validator))));
  }

  @Command(name = "withdraw-addr", description = "Where an account's rewards are paid.")
  void withdrawAddress(
      @Parameters(paramLabel = "ACCOUNT") String account, @Mixin QueryOptions options) {
    options.ask(
        it -> it.print(QueryGrpc.getDelegatorWithdrawAddressMethod(), ofDelegator(it, account)));
  }

  @Command(description = "The commission that a validator can withdraw.")
  void commission(
      @Parameters(paramLabel = "VALIDATOR", description = VALIDATOR) String validator,
      @Mixin QueryOptions options) {
    options.ask(
        it -> it.print(QueryGrpc.getValidatorCommissionMethod(), ofValidator(it, validator)));
  }

  @Command(
      name = "validator-outstanding-rewards",
      description = "All that a validator and its delegators can withdraw.")
  void outstanding(
      @Parameters(paramLabel = "VALIDATOR", description = VALIDATOR) String validator,
      @Mixin QueryOptions options) {
    options.ask(
        it ->
            it.print(QueryGrpc.getValidatorOutstandingRewardsMethod(), ofValidator(it, validator)));
  }

  @Command(
      name = "validator-distribution-info",
      description = "A validator's commission, and its own stake's rewards.")
  void info(
      @Parameters(paramLabel = "VALIDATOR", description = VALIDATOR) String validator,
      @Mixin QueryOptions options) {
    options.ask(
        it -> it.print(QueryGrpc.getValidatorDistributionInfoMethod(), ofValidator(it, validator)));
  }

  @Command(description = "A validator's slashes between two heights.")
  void slashes(
      @Parameters(paramLabel = "VALIDATOR", description = VALIDATOR) String validator,
      @Parameters(paramLabel = "FIRST") long first,
      @Parameters(paramLabel = "LAST") long last,
      @Mixin QueryOptions options) {
    var request =
        QueryValidatorSlashesRequest.newBuilder().setStartingHeight(first).setEndingHeight(last);
    options.ask(
        it ->
            it.print(
                QueryGrpc.getValidatorSlashesMethod(),
                request.setValidatorAddress(it.session().validator(validator))));
  }

  @Command(name = "community-pool", description = "The coins that the authority can spend.")
  void communityPool(@Mixin QueryOptions options) {
    options.ask(
        it -> it.print(QueryGrpc.getCommunityPoolMethod(), QueryCommunityPoolRequest.newBuilder()));
  }

  @Command(
      name = "reward-denoms",
      description = "In what rewards are paid, besides the staked coin.")
  void rewardDenoms(@Mixin QueryOptions options) {
    options.ask(
        it ->
            it.print(
                org.vatchain.proto.v1.QueryGrpc.getRewardDenomsMethod(),
                QueryRewardDenomsRequest.newBuilder()));
  }

  @Command(description = "Distribution's parameters.")
  void params(@Mixin QueryOptions options) {
    options.ask(it -> it.print(QueryGrpc.getParamsMethod(), QueryParamsRequest.newBuilder()));
  }

  private static Message.Builder ofValidator(QueryOptions.Question it, String validator) {
    return QueryValidatorRequest.newBuilder()
        .setValidatorAddress(it.session().validator(validator));
  }

  private static Message.Builder ofDelegator(QueryOptions.Question it, String account) {
    return QueryDelegatorRequest.newBuilder().setDelegatorAddress(it.address(account));
  }
}
