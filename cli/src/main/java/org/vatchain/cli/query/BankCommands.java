package org.vatchain.cli.query;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.HomeOption;
import org.vatchain.cli.terminal.Printed;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.proto.bank.QueryDenomMetadataRequest;
import org.vatchain.proto.bank.QueryDenomsMetadataRequest;
import org.vatchain.proto.bank.QueryGrpc;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code vatd query bank}. */
@Command(name = "bank", description = "Balances and supply.")
final class BankCommands {

  @Command(description = "All the coins of an account.")
  void balances(
      @Parameters(paramLabel = "ACCOUNT", description = HomeOption.AN_ADDRESS) String account,
      @Mixin QueryOptions options) {
    options.ask(
        it -> print(it, "balances", it.node().cosmos().balances(it.session().address(account))));
  }

  @Command(description = "How much of one denomination an account has.")
  void balance(
      @Parameters(paramLabel = "ACCOUNT", description = HomeOption.AN_ADDRESS) String account,
      @Parameters(paramLabel = "DENOM") String denom,
      @Mixin ProofOptions proof,
      @Mixin QueryOptions options) {
    Coins.checkDenom(denom);
    options.ask(
        it -> {
          Address address = it.session().address(account);
          proof.answer(
              it,
              node -> coin(denom, node.cosmos().balances(address).amountOf(denom)),
              state -> coin(denom, state.balance(address, denom)));
        });
  }

  @Command(name = "denom-metadata", description = "How wallets are to show a denomination.")
  void denomMetadata(@Parameters(paramLabel = "DENOM") String denom, @Mixin QueryOptions options) {
    var request = QueryDenomMetadataRequest.newBuilder().setDenom(denom);
    options.ask(it -> it.print(QueryGrpc.getDenomMetadataMethod(), request));
  }

  @Command(name = "denoms-metadata", description = "The same for all that have any.")
  void denomsMetadata(@Mixin QueryOptions options) {
    options.ask(
        it ->
            it.print(QueryGrpc.getDenomsMetadataMethod(), QueryDenomsMetadataRequest.newBuilder()));
  }

  @Command(aliases = "total-supply", description = "All the coins that exist.")
  void total(@Mixin QueryOptions options) {
    options.ask(it -> print(it, "supply", it.node().cosmos().supply()));
  }

  private static ObjectNode coin(String denom, BigInteger amount) {
    return Printed.of(Coins.coin(denom, amount));
  }

  private static void print(QueryOptions.Question question, String name, Coins coins) {
    ObjectNode json = Json.object().set(name, Printed.ofAll(coins.toProto()));
    question.output().print(json, coins.isEmpty() ? "no coins" : coins);
  }
}
