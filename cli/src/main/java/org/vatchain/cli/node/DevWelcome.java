package org.vatchain.cli.node;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.net.HostAndPort;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.server.AppServer;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.Installation;
import org.vatchain.cli.NodeOption;
import org.vatchain.cli.Workspace;
import org.vatchain.cli.author.Contract;
import org.vatchain.cli.code.VatCode;
import org.vatchain.cli.terminal.Columns;
import org.vatchain.cli.terminal.Output;
import org.vatchain.cli.terminal.Printed;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.node.dev.DemoChain;
import org.vatchain.node.dev.DevAccounts;
import org.vatchain.proto.v1.Vat;

/** What a dev chain says once it runs: what is there, and what to type next. */
record DevWelcome(AppServer node, AppConfig config, Workspace workspace, List<Contract> contracts) {
  private static final List<String> EXAMPLE_CALLS =
      List.of("tx call counter increment 5 --from alice", "tx call token claim --from bob");

  void print(NodeClient client, Output output) {
    HostAndPort grpc = NodeClient.reachable(node.address(AppConfig.GRPC_ADDRESS));
    ObjectNode json = Json.object().put("grpc", grpc.toString());
    Columns table = new Columns("gRPC", grpc);
    String rpc = "http://" + NodeClient.reachable(node.address(AppConfig.COMETBFT_RPC));
    json.put("rpc", rpc);
    table.add("RPC", rpc);
    if (config.get(AppConfig.API_ENABLE)) {
      String api = "http://" + NodeClient.reachable(node.address(AppConfig.API_ADDRESS));
      json.put("api", api);
      table.add("REST", api);
    }
    if (config.monitorAddress().isPresent()) {
      String dashboard =
          "http://" + NodeClient.reachable(node.address(AppConfig.MONITOR_ADDRESS)) + "/";
      json.put("dashboard", dashboard);
      table.add("Dashboard", dashboard);
    }
    json.put("home", workspace.path().toString());
    table.add(
        "State",
        workspace.temporary() ? "thrown away on stopping; --home DIR keeps it" : workspace.path());

    List<String> vats =
        client.vats().all().stream().filter(Vat::getPublished).map(Vat::getName).toList();
    json.put("chainId", client.vats().status().getChainId()).set("vats", Printed.ofAll(vats));
    table.add("Vats", vats.isEmpty() ? "none yet" : String.join(", ", vats));
    contracts.stream()
        .filter(contract -> !VatCode.isJava(contract.code()))
        .forEach(contract -> table.add("Watching", contract.code() + " and its imports"));
    ArrayNode accounts = json.putArray("accounts");
    for (String name : DemoChain.ACCOUNTS) {
      String address = DevAccounts.key(name).address().toString();
      table.add(accounts.isEmpty() ? "Accounts" : "", address + " is " + name);
      accounts
          .addObject()
          .put("name", name)
          .put("address", address)
          .put("mnemonic", requireNonNull(DevAccounts.mnemonics().get(name)).phrase());
    }
    output.print(
        json,
        """
        The dev chain is running. Ctrl-C stops it.

        %s

        In another terminal, try:

        %s

        What the vats log appears below.
        """
            .formatted(table.toString().indent(2).stripTrailing(), commands(grpc, vats)));
  }

  private String commands(HostAndPort grpc, List<String> vats) {
    List<String> calls =
        contracts.stream()
            .filter(contract -> vats.contains(contract.name()))
            .findFirst()
            .or(() -> contracts.stream().findFirst())
            .map(live -> List.of("tx call " + live.name() + " METHOD ARGUMENT --from alice"))
            .orElse(vats.contains("token") ? EXAMPLE_CALLS : List.of());
    String where = NodeOption.isDefault(grpc) ? "" : " --grpc " + grpc;
    return Stream.concat(calls.stream(), Stream.of("query vats", "query app-hash"))
        .map(command -> "  " + Installation.command(command + where))
        .collect(Collectors.joining("\n"));
  }
}
