package org.vatchain.app.staking;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.net.HostAndPort;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.vatchain.app.config.Transport;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.testing.AbciClient;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.text.Json;
import org.vatchain.modules.bank.GenesisAccount;
import org.vatchain.proto.abci.RequestInitChain;

/** wasmd's application alone, behind an ABCI socket. */
final class WasmdApp implements AutoCloseable {
  final AbciClient abci;

  private final ObjectNode defaults;
  private final Process process;

  WasmdApp(String program, Path home) throws IOException, InterruptedException {
    Path log = Files.createDirectories(home).resolve("log");
    ProcessBuilder wasmd =
        new ProcessBuilder().redirectErrorStream(true).redirectOutput(log.toFile());
    wasmd.command(
        program, "init", "oracle", "--chain-id", TestChain.CHAIN_ID, "--home", home.toString());
    assertThat(wasmd.start().waitFor()).isZero();
    defaults =
        (ObjectNode)
            Json.parse("a genesis", Files.readString(home.resolve("config/genesis.json")))
                .path("app_state");
    HostAndPort address;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      address = HostAndPort.fromParts("127.0.0.1", free.getLocalPort());
    }
    process =
        wasmd
            .command(
                program,
                "start",
                "--with-comet=false",
                "--address=tcp://" + address,
                "--grpc.enable=false",
                "--db_backend=memdb",
                "--pruning=nothing",
                "--minimum-gas-prices=0stake",
                "--log_level=error",
                "--home=" + home)
            .start();
    abci = connect(address, log);
  }

  /** A genesis of vatd's, in the words of wasmd's. */
  RequestInitChain translate(RequestInitChain request, Genesis genesis) {
    ObjectNode state = defaults.deepCopy();
    for (String module : List.of("staking", "distribution", "slashing", "mint", "gov")) {
      state
          .withObjectProperty(module)
          .withObjectProperty("params")
          .setAll((ObjectNode) genesis.others().path(module).path("params"));
    }
    state.withObjectProperty("epochs").putArray("epochs");
    state.set("genutil", genesis.others().path("genutil"));
    for (GenesisAccount account : genesis.accounts()) {
      ArrayNode accounts = state.withArray("/auth/accounts");
      String number = Integer.toString(accounts.size());
      accounts
          .addObject()
          .put("@type", "/cosmos.auth.v1beta1.BaseAccount")
          .put("address", account.address().toString())
          .put("account_number", number);
      ArrayNode coins =
          state
              .withArray("/bank/balances")
              .addObject()
              .put("address", account.address().toString())
              .putArray("coins");
      account
          .coins()
          .amounts()
          .forEach(
              (denom, amount) ->
                  coins.addObject().put("denom", denom).put("amount", amount.toString()));
    }
    return request.toBuilder().setAppStateBytes(ByteString.copyFromUtf8(state.toString())).build();
  }

  @Override
  public void close() {
    abci.close();
    process.destroyForcibly().onExit().join();
  }

  private AbciClient connect(HostAndPort address, Path log)
      throws IOException, InterruptedException {
    for (int tries = 0; tries < 600 && process.isAlive(); tries++) {
      try {
        return AbciClient.connect(Transport.SOCKET, address);
      } catch (UncheckedIOException notYet) {
        Thread.sleep(100);
      }
    }
    process.destroyForcibly();
    throw new AssertionError("wasmd did not start: " + Files.readString(log));
  }
}
