package org.vatchain.cli.tx;

import java.math.BigInteger;
import java.util.List;
import org.vatchain.cli.HomeOption;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.proto.bank.Input;
import org.vatchain.proto.bank.MsgMultiSend;
import org.vatchain.proto.bank.MsgSend;
import org.vatchain.proto.bank.Output;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd tx bank}. */
@Command(
    name = "bank",
    description = "Send coins.",
    footer = {
      "  vatd tx bank send alice bob 1000ubld",
      "  vatd tx bank multi-send alice bob carol 1000ubld"
    })
final class BankTxCommand {
  static MsgSend sendOf(TxSession tx, String to, Coins coins) {
    return MsgSend.newBuilder()
        .setFromAddress(tx.signer())
        .setToAddress(tx.session().recipient(to).toString())
        .addAllAmount(coins.toProto())
        .build();
  }

  @Command(description = "Send coins to one account.")
  void send(
      @Parameters(paramLabel = "FROM", description = "The key that signs.") String from,
      @Parameters(paramLabel = "TO", description = HomeOption.AN_ADDRESS) String to,
      @Parameters(paramLabel = "COINS", description = "Such as 1000ubld.") Coins coins,
      @Mixin TxOptions options) {
    options.transactAs(from, tx -> tx.send(sendOf(tx, to, coins)));
  }

  @Command(name = "multi-send", description = "Send the same coins to each of several accounts.")
  void multiSend(
      @Parameters(paramLabel = "FROM", index = "0", description = "The key that signs.")
          String from,
      @Parameters(
              paramLabel = "TO... COINS",
              hideParamSyntax = true,
              index = "1..*",
              arity = "2..*",
              description = "The accounts, and then what each gets.")
          List<String> words,
      @Option(names = "--split", description = "Share the coins among them, rounding down.")
          boolean split,
      @Mixin TxOptions options) {
    List<String> recipients = words.subList(0, words.size() - 1);
    Coins given = Coins.parse(words.get(words.size() - 1));
    Coins each = split ? divided(given, recipients.size()) : given;
    Coins total = recipients.stream().map(to -> each).reduce(Coins.NONE, Coins::plus);
    options.transactAs(
        from,
        tx -> {
          MsgMultiSend.Builder message =
              MsgMultiSend.newBuilder()
                  .addInputs(
                      Input.newBuilder().setAddress(tx.signer()).addAllCoins(total.toProto()));
          for (String to : recipients) {
            message.addOutputs(
                Output.newBuilder()
                    .setAddress(tx.session().recipient(to).toString())
                    .addAllCoins(each.toProto()));
          }
          tx.send(message.build());
        });
  }

  private static Coins divided(Coins coins, int shares) {
    return coins.amounts().entrySet().stream()
        .map(coin -> Coins.of(coin.getKey(), coin.getValue().divide(BigInteger.valueOf(shares))))
        .reduce(Coins.NONE, Coins::plus);
  }
}
