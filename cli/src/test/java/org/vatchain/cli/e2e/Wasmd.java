package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.node.cometbft.CometRpc;

/** A chain of the Cosmos SDK and ibc-go, with one validator and two rich keys. */
final class Wasmd {
  static final String CHAIN_ID = "far-1";

  final String relayerMnemonic;
  final String user;

  private final Shell shell;
  private final Path program;
  private final int port = Shell.freePorts();

  Wasmd(Shell shell, Path program, Path directory) {
    this.shell = shell;
    this.program = program;
    run("init one --chain-id " + CHAIN_ID).ok();
    relayerMnemonic = addKey("relayer").path("mnemonic").asText();
    user = addKey("user").path("address").asText();
    run("genesis gentx relayer 1000000000stake --ip 127.0.0.1 --keyring-backend test --chain-id "
            + CHAIN_ID)
        .ok();
    run("genesis collect-gentxs").ok();
    Path config = directory.resolve("wasmd/config/config.toml");
    HomeFiles.write(
        config,
        TextFiles.read(config)
            .replaceFirst("(?m)^pprof_laddr = .*", "pprof_laddr = \"\"")
            .replaceFirst("(?m)^timeout_commit = .*", "timeout_commit = \"1s\""));
    shell
        .startProgram(
            program,
            ("start --home wasmd --log_level error --minimum-gas-prices 0.01stake --p2p.laddr tcp://127.0.0.1:%s"
                    + " --rpc.laddr tcp://127.0.0.1:%s --grpc.address 127.0.0.1:%s")
                .formatted(port, port + 1, port + 2))
        .await(() -> Shell.heightAt(new CometRpc(rpc())) > 1);
  }

  /** Its section of Hermes's settings. */
  String hermesSettings() {
    return """
        [[chains]]
        id = '%s'
        rpc_addr = '%s'
        grpc_addr = 'http://127.0.0.1:%s'
        event_source = { mode = 'pull', interval = '500ms' }
        compat_mode = '0.38'
        account_prefix = 'wasm'
        key_name = 'relayer'
        store_prefix = 'ibc'
        max_gas = 5000000
        gas_multiplier = 1.5
        gas_price = { price = 0.05, denom = 'stake' }
        """
        .formatted(CHAIN_ID, rpc(), port + 2);
  }

  /** The user's transfer, once it is in a block. */
  void transfer(String receiver, String coin, String options) {
    JsonNode sent =
        ask(
            "tx ibc-transfer transfer transfer channel-0 %s %s --from user --keyring-backend test --yes --gas 400000 --fees 4000stake --chain-id %s"
                    .formatted(receiver, coin, CHAIN_ID)
                + options);
    assertThat(sent.path("code").asInt()).as(sent.toString()).isZero();
    JsonNode done = ask("query wait-tx --timeout 60s " + sent.path("txhash").asText());
    assertThat(done.path("code").asInt()).as(done.toString()).isZero();
  }

  long balance(String denom) {
    return ask("query bank balance " + user + " " + denom).at("/balance/amount").asLong();
  }

  long supply(String denom) {
    return ask("query bank total-supply-of " + denom).at("/amount/amount").asLong();
  }

  long escrow(String denom) {
    return ask("query ibc-transfer total-escrow " + denom).at("/amount/amount").asLong();
  }

  boolean hasPacketsPending() {
    return !ask("query ibc channel packet-commitments transfer channel-0")
        .path("commitments")
        .isEmpty();
  }

  private JsonNode addKey(String name) {
    JsonNode key = run("keys add " + name + " --output json --keyring-backend test").json();
    run("genesis add-genesis-account " + key.path("address").asText() + " 1000000000000stake").ok();
    return key;
  }

  private String rpc() {
    return "http://127.0.0.1:" + (port + 1);
  }

  private JsonNode ask(String command) {
    return run(command + " --output json --node " + rpc()).json();
  }

  private Shell.Result run(String command) {
    return shell.startProgram(program, command + " --home wasmd").finish();
  }
}
