package org.vatchain.cli.tx;

import java.time.Duration;
import java.time.Instant;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.modules.transfer.Transfers;
import org.vatchain.proto.ibc.client.MsgRecoverClient;
import org.vatchain.proto.ibc.transfer.MsgTransfer;
import org.vatchain.proto.ibc.transfer.MsgUpdateParams;
import org.vatchain.proto.ibc.transfer.TransferParams;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd tx ibc}. Relayers send IBC's other messages. */
@Command(
    name = "ibc",
    description = "Send coins to other chains, and govern the ways there.",
    footer = {
      "  vatd tx ibc transfer channel-0 cosmos1RECEIVER 1000ubld --from alice",
      "  vatd tx ibc recover-client 07-tendermint-0 07-tendermint-5 --from authority",
      "  vatd tx ibc set-transfers --send=false --receive=true --from authority"
    })
final class IbcCommand {
  /** A packet counts nanoseconds in 64 bits. */
  private static final Duration TIMEOUT_MAX = Duration.ofDays(365);

  @Command(description = "Send a coin through a channel. It comes back if it is refused or late.")
  void transfer(
      @Parameters(paramLabel = "CHANNEL", description = "See: vatd query ibc channels.")
          String channel,
      @Parameters(paramLabel = "RECEIVER", description = "An address of the other chain.")
          String receiver,
      @Parameters(paramLabel = "COIN", description = "Such as 1000ubld.") Coins coins,
      @Option(
              names = "--packet-memo",
              paramLabel = "TEXT",
              defaultValue = "",
              description = "For the other chain, such as a call to a vat.")
          String memo,
      @Option(
              names = "--packet-timeout",
              paramLabel = "TIME",
              defaultValue = "10m",
              description = "How long it has to arrive (default: 10m).")
          Duration timeout,
      @Mixin TxOptions options) {
    if (coins.amounts().size() != 1) {
      throw new BadInput("a transfer carries one denomination");
    } else if (timeout.compareTo(TIMEOUT_MAX) > 0) {
      throw new BadInput("--packet-timeout is at most " + TIMEOUT_MAX.toDays() + "d");
    }
    options.transact(
        tx ->
            tx.send(
                MsgTransfer.newBuilder()
                    .setSourcePort(Transfers.NAME)
                    .setSourceChannel(channel)
                    .setToken(coins.toProto().get(0))
                    .setSender(tx.signer())
                    .setReceiver(receiver)
                    .setTimeoutTimestamp(Instant.now().plus(timeout).toEpochMilli() * 1_000_000)
                    .setMemo(memo)
                    .build()));
  }

  @Command(
      name = "recover-client",
      description = "Revive a frozen or expired client, and its channels, from an active one.")
  void recoverClient(
      @Parameters(paramLabel = "CLIENT") String subject,
      @Parameters(paramLabel = "SUBSTITUTE", description = "A newer client of the same chain.")
          String substitute,
      @Mixin TxOptions options) {
    MsgRecoverClient.Builder recover =
        MsgRecoverClient.newBuilder().setSubjectClientId(subject).setSubstituteClientId(substitute);
    options.transact(tx -> tx.send(recover.setSigner(tx.signer()).build()));
  }

  @Command(name = "set-transfers", description = "Switch transfers off or on. Refunds go on.")
  void setTransfers(
      @Option(names = "--send", required = true, arity = "1", description = "Let coins leave.")
          boolean send,
      @Option(names = "--receive", required = true, arity = "1", description = "Let coins in.")
          boolean receive,
      @Mixin TxOptions options) {
    MsgUpdateParams.Builder update =
        MsgUpdateParams.newBuilder()
            .setParams(TransferParams.newBuilder().setSendEnabled(send).setReceiveEnabled(receive));
    options.transact(tx -> tx.send(update.setSigner(tx.signer()).build()));
  }
}
