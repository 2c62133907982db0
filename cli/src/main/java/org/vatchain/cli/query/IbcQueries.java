package org.vatchain.cli.query;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.Joiner;
import java.util.List;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.terminal.Columns;
import org.vatchain.cli.terminal.Printed;
import org.vatchain.client.grpc.IbcClient;
import org.vatchain.modules.ibc.IbcHeight;
import org.vatchain.modules.transfer.DenomTrace;
import org.vatchain.modules.transfer.Transfers;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.ibc.channel.IdentifiedChannel;
import org.vatchain.proto.ibc.connection.IdentifiedConnection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code vatd query ibc}. */
@Command(
    name = "ibc",
    description = "The ways to other chains, and the coins that have used them.",
    footer = {
      "  vatd query ibc channels",
      "  vatd query ibc pending channel-0",
      "  vatd query ibc denoms",
      "  vatd query ibc escrow ubld",
      "  vatd query ibc clients",
      "  vatd query ibc connections"
    })
final class IbcQueries {
  @Command(description = "The channels, and the chain that each says it leads to.")
  void channels(@Mixin QueryOptions options) {
    options.ask(
        it -> {
          IbcClient ibc = new IbcClient(it.node());
          ArrayNode json = Json.array();
          Columns table = new Columns("CHANNEL", "PORT", "STATE", "CHAIN", "OTHER END", "CLIENT");
          for (IdentifiedChannel channel : ibc.channels()) {
            IbcClient.Client client = ibc.clientOf(channel);
            json.add(Printed.of(channel).set("client", describe(client)));
            table.add(
                channel.getChannelId(),
                channel.getPortId(),
                word(channel.getState()),
                client.terms().getChainId(),
                channel.getCounterparty().getChannelId(),
                client.id() + " (" + client.status() + ")");
          }
          it.output().print(json, table);
        });
  }

  @Command(description = "The transfers that have left by a channel, and wait for a relayer.")
  void pending(@Parameters(paramLabel = "CHANNEL") String channel, @Mixin QueryOptions options) {
    options.ask(
        it -> {
          List<Long> sequences = new IbcClient(it.node()).pending(Transfers.NAME, channel);
          it.output()
              .print(
                  Printed.ofAll(sequences),
                  sequences.isEmpty() ? "No packet is pending." : Joiner.on(' ').join(sequences));
        });
  }

  @Command(description = "The vouchers for other chains' coins, and the way that each came.")
  void denoms(@Mixin QueryOptions options) {
    options.ask(
        it -> {
          ArrayNode json = Json.array();
          Columns table = new Columns("DENOM", "TRACE");
          for (DenomTrace trace : new IbcClient(it.node()).denoms()) {
            json.addObject().put("denom", trace.localDenom()).put("trace", trace.path());
            table.add(trace.localDenom(), trace);
          }
          it.output().print(json, table);
        });
  }

  @Command(description = "How much of a denomination is abroad.")
  void escrow(@Parameters(paramLabel = "DENOM") String denom, @Mixin QueryOptions options) {
    options.ask(
        it -> {
          Coin total = new IbcClient(it.node()).escrow(denom);
          it.output().print(Printed.of(total), total.getAmount() + total.getDenom());
        });
  }

  @Command(description = "The light clients of other chains.")
  void clients(@Mixin QueryOptions options) {
    options.ask(
        it -> {
          ArrayNode json = Json.array();
          Columns table = new Columns("CLIENT", "CHAIN", "HEIGHT", "STATUS");
          for (IbcClient.Client client : new IbcClient(it.node()).clients()) {
            ObjectNode row = describe(client);
            json.add(row);
            table.add(
                client.id(),
                client.terms().getChainId(),
                row.path("height").asText(),
                client.status());
          }
          it.output().print(json, table);
        });
  }

  @Command(description = "The connections between clients.")
  void connections(@Mixin QueryOptions options) {
    options.ask(
        it -> {
          List<IdentifiedConnection> all = new IbcClient(it.node()).connections();
          Columns table = new Columns("CONNECTION", "STATE", "CLIENT", "OTHER END");
          all.forEach(
              one ->
                  table.add(
                      one.getId(),
                      word(one.getState()),
                      one.getClientId(),
                      one.getCounterparty().getConnectionId()));
          it.output().print(Printed.ofAll(all), table);
        });
  }

  private static ObjectNode describe(IbcClient.Client client) {
    return Json.object()
        .put("id", client.id())
        .put("chainId", client.terms().getChainId())
        .put("height", IbcHeight.of(client.terms().getLatestHeight()).toString())
        .put("status", client.status());
  }

  private static String word(Enum<?> state) {
    return Ascii.toLowerCase(state.name().replace("STATE_", ""));
  }
}
