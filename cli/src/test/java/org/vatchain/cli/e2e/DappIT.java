package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.vatchain.app.config.TextFiles;

/** The tools for several vats with deadlines: {@code vatd test}, and a dev chain from a config. */
class DappIT extends InAShell {
  private static final Path ESCROW =
      Path.of("src/test/resources/org/vatchain/cli/testing").toAbsolutePath();
  private static final String CONFIG =
      """
      {"vats": {"first": {"sourceSpec": "escrow.js", "parameters": {"greeting": "hello"}}%s}}
      """;

  private final String grpc = "127.0.0.1:" + Shell.freePorts();
  private Shell.Running dev;

  @Test
  void testsRunOnRealChainsAndAFailureShowsTheVatsLineAndConsole() {
    Shell.Result run = shell.vatd("test", ESCROW);

    assertThat(run.status()).as(run.stderr()).isEqualTo(1);
    assertThat(run.stdout())
        .contains("pass 2", "fail 2", "the call has no answer", "[escrow log] holding for 9 s")
        .containsPattern("at escrow.js:7: Error: there is nothing to hold\n.*failing.test.js:7")
        .doesNotContain("holding for 7300 s");
    assertThat(shell.vatd("test").complaint()).contains("there is no *.test.js");
  }

  @Test
  void aConfigsVatsFollowTheirSavesAndARestore() {
    String source = TextFiles.read(ESCROW.resolve("escrow.js"));
    shell.write("escrow.js", source);
    shell.write("vats.json", CONFIG.formatted(""));
    dev =
        shell.startVatd(
            "dev vats.json --rpc-address 127.0.0.1:0 --api-address 127.0.0.1:0 --grpc-address",
            grpc);
    awaitLog("deployed first", 1);

    shell.write("vats.json", "{");
    awaitLog("the vats carry on as they are", 1);
    shell.write("vats.json", CONFIG.formatted(", \"second\": {\"sourceSpec\": \"escrow.js\"}"));
    awaitLog("deployed second", 1);
    assertThat(vatd("query call first describe").ok()).contains("hello");

    vatd("dev save start").ok();
    String bob = vatd("query account bob -o json").json().path("address").asText();
    String held =
        vatd("tx call first hold " + bob + " 7300 --funds 5ubld --from alice --no-wait -o json")
            .json()
            .path("txHash")
            .asText();
    awaitLog("holding for 7300 s", 1);
    vatd("dev advance-time 3h").ok();
    assertThat(vatd("query vstorage data published.first").ok()).contains("paid " + bob);

    shell.write("escrow.js", source.replace("      greeting,", "      greeting: 'edited',"));
    awaitLog("upgraded second", 1);
    vatd("dev restore start").ok();
    assertThat(vatd("query tx " + held).complaint()).contains(held);
    awaitLog("upgraded second", 2);
    assertThat(vatd("query call first describe").ok()).contains("edited", "\"count\":0");
    assertThat(vatd("dev restore other").complaint()).contains("[start]");
  }

  private void awaitLog(String text, int times) {
    dev.await(
        () ->
            TextFiles.read(dev.err()).lines().filter(line -> line.contains(text)).count() >= times);
  }

  private Shell.Result vatd(String command) {
    return shell.quickVatd(command + " --grpc", grpc);
  }
}
