package org.vatchain.cli.query;

import com.google.protobuf.Message;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.proto.staking.QueryDelegationRequest;
import org.vatchain.proto.staking.QueryDelegatorRequest;
import org.vatchain.proto.staking.QueryGrpc;
import org.vatchain.proto.staking.QueryHistoricalInfoRequest;
import org.vatchain.proto.staking.QueryParamsRequest;
import org.vatchain.proto.staking.QueryPoolRequest;
import org.vatchain.proto.staking.QueryRedelegationsRequest;
import org.vatchain.proto.staking.QueryValidatorPageRequest;
import org.vatchain.proto.staking.QueryValidatorRequest;
import org.vatchain.proto.staking.QueryValidatorsRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code vatd query staking}. */
@Command(
    name = "staking",
    description = "Validators and delegations.",
    footer = {
      "  vatd query staking validators",
      "  vatd query staking validator node0",
      "  vatd query staking delegation alice node0",
      "  vatd query staking delegations alice",
      "  vatd query staking delegations-to node0",
      "  vatd query staking unbonding-delegation alice node0",
      "  vatd query staking unbonding-delegations alice",
      "  vatd query staking unbonding-delegations-from node0",
      "  vatd query staking redelegation alice",
      "  vatd query staking historical-info 120",
      "  vatd query staking pool",
      "  vatd query staking params"
    })
final class StakingCommands {
  static final String VALIDATOR = "A valoper address, or its operator's account or key.";

  @Command(description = "All validators, bonded or not.")
  void validators(@Mixin QueryOptions options) {
    options.ask(
        it -> it.print(QueryGrpc.getValidatorsMethod(), QueryValidatorsRequest.newBuilder()));
  }

  @Command(description = "One validator.")
  void validator(
      @Parameters(paramLabel = "VALIDATOR", description = VALIDATOR) String validator,
      @Mixin QueryOptions options) {
    options.ask(
        it ->
            it.print(
                QueryGrpc.getValidatorMethod(),
                QueryValidatorRequest.newBuilder()
                    .setValidatorAddr(it.session().validator(validator))));
  }

  @Command(description = "What one account has staked with one validator.")
  void delegation(
      @Parameters(paramLabel = "ACCOUNT") String account,
      @Parameters(paramLabel = "VALIDATOR", description = VALIDATOR) String validator,
      @Mixin QueryOptions options) {
    options.ask(it -> it.print(QueryGrpc.getDelegationMethod(), ofPair(it, account, validator)));
  }

  @Command(description = "All that an account has staked.")
  void delegations(
      @Parameters(paramLabel = "ACCOUNT") String account, @Mixin QueryOptions options) {
    options.ask(
        it -> it.print(QueryGrpc.getDelegatorDelegationsMethod(), ofDelegator(it, account)));
  }

  @Command(name = "delegations-to", description = "All that is staked with a validator.")
  void delegationsTo(
      @Parameters(paramLabel = "VALIDATOR", description = VALIDATOR) String validator,
      @Mixin QueryOptions options) {
    options.ask(
        it -> it.print(QueryGrpc.getValidatorDelegationsMethod(), ofValidator(it, validator)));
  }

  @Command(
      name = "unbonding-delegation",
      description = "What one account is taking from one validator.")
  void unbonding(
      @Parameters(paramLabel = "ACCOUNT") String account,
      @Parameters(paramLabel = "VALIDATOR", description = VALIDATOR) String validator,
      @Mixin QueryOptions options) {
    options.ask(
        it -> it.print(QueryGrpc.getUnbondingDelegationMethod(), ofPair(it, account, validator)));
  }

  @Command(
      name = "unbonding-delegations",
      description = "All that is on its way back to an account.")
  void unbondings(@Parameters(paramLabel = "ACCOUNT") String account, @Mixin QueryOptions options) {
    options.ask(
        it ->
            it.print(QueryGrpc.getDelegatorUnbondingDelegationsMethod(), ofDelegator(it, account)));
  }

  @Command(name = "unbonding-delegations-from", description = "All that is leaving a validator.")
  void unbondingsFrom(
      @Parameters(paramLabel = "VALIDATOR", description = VALIDATOR) String validator,
      @Mixin QueryOptions options) {
    options.ask(
        it ->
            it.print(
                QueryGrpc.getValidatorUnbondingDelegationsMethod(), ofValidator(it, validator)));
  }

  @Command(description = "An account's moved stake that still answers for its old validator.")
  void redelegation(
      @Parameters(paramLabel = "ACCOUNT") String account,
      @Parameters(paramLabel = "FROM", arity = "0..1", description = VALIDATOR)
          @Nullable String from,
      @Parameters(paramLabel = "TO", arity = "0..1", description = VALIDATOR) @Nullable String to,
      @Mixin QueryOptions options) {
    if (from != null && to == null) {
      throw new BadInput("give both validators, or neither");
    }
    options.ask(
        it ->
            it.print(
                QueryGrpc.getRedelegationsMethod(),
                QueryRedelegationsRequest.newBuilder()
                    .setDelegatorAddr(it.address(account))
                    .setSrcValidatorAddr(from == null ? "" : it.session().validator(from))
                    .setDstValidatorAddr(to == null ? "" : it.session().validator(to))));
  }

  @Command(name = "historical-info", description = "The bonded validators after an earlier block.")
  void historicalInfo(@Parameters(paramLabel = "HEIGHT") long height, @Mixin QueryOptions options) {
    options.ask(
        it ->
            it.print(
                QueryGrpc.getHistoricalInfoMethod(),
                QueryHistoricalInfoRequest.newBuilder().setHeight(height)));
  }

  @Command(description = "How much is bonded, and how much is not yet or no longer.")
  void pool(@Mixin QueryOptions options) {
    options.ask(it -> it.print(QueryGrpc.getPoolMethod(), QueryPoolRequest.newBuilder()));
  }

  @Command(description = "Staking's parameters.")
  void params(@Mixin QueryOptions options) {
    options.ask(it -> it.print(QueryGrpc.getParamsMethod(), QueryParamsRequest.newBuilder()));
  }

  private static Message.Builder ofValidator(QueryOptions.Question it, String validator) {
    return QueryValidatorPageRequest.newBuilder()
        .setValidatorAddr(it.session().validator(validator));
  }

  private static Message.Builder ofDelegator(QueryOptions.Question it, String account) {
    return QueryDelegatorRequest.newBuilder().setDelegatorAddr(it.address(account));
  }

  private static Message.Builder ofPair(
      QueryOptions.Question it, String account, String validator) {
    return QueryDelegationRequest.newBuilder()
        .setDelegatorAddr(it.address(account))
        .setValidatorAddr(it.session().validator(validator));
  }
}
