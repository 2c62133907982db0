package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ObjectArrays;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.TextFiles;
import org.vatchain.cdp.Hash;

/** A newcomer and a contract's author, on one {@code vatd dev} that has only Java. */
class DevChainIT {
  @TempDir static Path directory;
  private static Shell shell;
  private static Shell bare;
  private static Shell.Running dev;
  private static String grpc;

  @BeforeAll
  static void start() {
    shell = new Shell(directory);
    bare = Shell.withOnlyJava(directory);
    grpc = "127.0.0.1:" + Shell.freePorts();
    dev = startDev();
  }

  @AfterEach
  void nothingStoppedTheChain() {
    assertThat(dev.process().isAlive()).as(() -> TextFiles.read(dev.err())).isTrue();
  }

  @AfterAll
  static void stop() {
    shell.close();
    bare.close();
  }

  @Test
  void theCommandsThatItSuggestsWorkAsPrinted() {
    List<String> answers =
        TextFiles.read(dev.out())
            .lines()
            .filter(line -> line.contains("/bin/vatd"))
            .map(line -> bare.run("sh", "-c", line).ok())
            .toList();

    assertThat(answers).hasSize(4).startsWith("5", "\"1000000\"");
    assertThat(answers.get(2)).contains("counter", "java-counter", "token");
    assertThat(answers.get(3)).containsPattern("appHash: [0-9A-F]{64}");
  }

  @Test
  void whatItLacksIsNamed() {
    assertThat(bare.vatd("dev", Vats.path("greeter.js")).complaint()).contains("needs Node.js 20");
    assertThat(bare.vatd("dev --grpc-address", grpc).complaint())
        .contains(grpc, "in use", "--grpc-address")
        .doesNotContain("app.toml");
  }

  @Test
  void coinsMoveAndTheirBalanceIsProved() {
    String dave =
        shell.vatd("keys add dave --keyring-backend test -o json").json().path("address").asText();
    assertThat(vatd("tx send bob 1ubld --from dave").complaint()).contains(dave, "no account");
    assertThat(vatd("query bank balance dave ubld --prove -o json").json().path("amount").asText())
        .isEqualTo("0");

    JsonNode sent = vatd("tx send dave 777ubld --from carol --note thanks -o json").json();

    assertThat(vatd("query bank balance dave ubld --prove -o json").json().path("amount").asText())
        .isEqualTo("777");
    assertThat(vatd("query vat counter --prove -o json").json().at("/proved/header/verified"))
        .hasToString("false");
    assertThat(vatd("query vat counter --trust-height 1 --trust-hash " + Hash.ZERO).complaint())
        .contains("not signed");
    assertThat(vatd("query bank balances dave --height", sent.path("height").asLong() - 1).ok())
        .isEqualTo("no coins");
    assertThat(vatd("query tx", sent.path("txHash").asText()).ok()).contains("memo: thanks");
    assertThat(vatd("query vats --height 999999").complaint()).contains("future");
  }

  @Test
  void aContractIsDeployedCalledUpgradedAndEnded() {
    Path source = Vats.path("greeter.js");
    assertThat(vatd("tx deploy greeter --from alice", source).complaint())
        .startsWith("vatd: refused: only ")
        .endsWith(": unauthorized");
    assertThat(vatd("tx deploy greeter --from authority", source).ok())
        .startsWith("deployed greeter");

    Shell.Result greeted = shell.vatd("tx call greeter greet $0 --from alice --grpc", grpc);
    assertThat(greeted.ok()).isEqualTo("\"Hello, $0\"");
    assertThat(greeted.stderr()).isEqualTo("[greeter log] greeting $0\n");

    assertThat(vatd("tx upgrade greeter --replay --dry-run --from authority", source).ok())
        .contains("no difference");
    Path terse = shell.write("terse.js", TextFiles.read(source).replace("${greeting}, ", ""));
    assertThat(vatd("tx upgrade greeter --replay --dry-run --from authority", terse).complaint())
        .contains("rejected", "sent or resolved something else");
    assertThat(
            vatd("tx upgrade greeter --replay --parameters {} --from authority", source)
                .complaint())
        .contains("takes no --parameters");

    assertThat(vatd("tx call greeter fail --from alice").complaint())
        .endsWith("no greeting for you");
    assertThat(vatd("tx call greeter spin --from alice").complaint())
        .contains("would be rejected", "ran out of computrons");
    assertThat(vatd("query call greeter greet Bob --from bob").ok()).isEqualTo("\"Hello, Bob\"");
    Shell.Result failed = shell.vatd("query call greeter fail --grpc", grpc);
    assertThat(failed.stderr())
        .contains("[greeter thrown] greeter.js:", "rejected: no greeting for you");
    assertThat(
            vatd("tx upgrade greeter --from authority", Vats.path("throws-at-start.js"))
                .complaint())
        .contains("not today");

    String inFrench = " --from authority --parameters {\"greeting\":\"Salut\"}";
    shell.vatd("bundle --out greeter.json", source).ok();
    assertThat(shell.vatd("tx upgrade greeter greeter.json" + inFrench, "--grpc", grpc).ok())
        .endsWith("incarnation 1");
    assertThat(shell.vatd("tx call greeter greet Zoé --from alice --grpc", grpc).ok())
        .isEqualTo("\"Salut, Zoé\"");
    assertThat(vatd("tx call greeter guests --from alice").ok()).isEqualTo("2");

    vatd("tx terminate greeter --from authority").ok();
    assertThat(vatd("query vat greeter").complaint()).contains("no vat");
  }

  @Test
  void codeThatCannotStartSaysWhy() {
    Path broken = shell.write("broken.js", "export function buildRootObject() {\n  return (;\n}\n");
    assertThat(vatd("tx deploy broken --from authority", broken).complaint())
        .contains("broken.js:2");

    Shell.Result threw = vatd("tx deploy broken --from authority", Vats.path("throws-at-start.js"));
    assertThat(threw.complaint()).contains("not today");
    assertThat(threw.stderr()).contains("about to throw", "throws-at-start.js:3: Error: not today");
  }

  @Test
  void aBundleLargerThanATransactionGoesInChunks() {
    byte[] noise = new byte[1_100_000];
    new Random(1).nextBytes(noise);
    String module =
        """
        import { E, Far } from '@endo/far';

        const ballast = '%s';
        export function buildRootObject(_vatPowers, { chain }) {
          void E(chain).publish(Far('Scale', { weigh: () => ballast.length }));
          return Far('root', {});
        }
        """;
    String ballast = Base64.getEncoder().encodeToString(noise);
    Path source = shell.write("heavy.js", module.formatted(ballast));

    Shell.Result deployed = vatd("tx deploy heavy --from authority", source);

    assertThat(deployed.ok()).startsWith("deployed heavy");
    assertThat(deployed.stderr()).contains("chunk 3 of ");
    assertThat(vatd("tx call heavy weigh --from bob").json().asInt()).isEqualTo(ballast.length());
  }

  @Test
  void aRaisedFeeIsPaidWithoutBeingAsked() {
    vatd("tx authority set-params {\"action_fee\":\"5000001ubld\"} --from authority").ok();
    assertThat(vatd("tx call counter read --from bob").complaint())
        .contains("the fee would be 5000001ubld", "--fees");
    vatd("tx authority set-params {\"action_fee\":\"50000ubld\",\"deployers\":[\"carol\"]} --from authority")
        .ok();

    assertThat(vatd("tx call counter read --from bob --fees 5000ubld").complaint()).contains("fee");
    assertThat(vatd("tx call counter read --from bob").ok()).containsOnlyDigits();
  }

  @Test
  void aHomeKeepsTheChainThroughAKill() {
    assertThat(vatd("tx call java-counter increment 7 --from alice").ok()).isEqualTo("7");
    assertThat(
            bare.vatd("dev --home chain --api-address 127.0.0.1:0 --grpc-address 127.0.0.1:0")
                .complaint())
        .contains("locked");

    dev.process().destroyForcibly().onExit().join();
    dev = startDev();

    assertThat(vatd("tx call java-counter read --from alice").ok()).isEqualTo("7");
  }

  private static Shell.Running startDev() {
    Shell.Running running =
        bare.startVatd(
            "dev --home chain --block-time 200ms --api-address 127.0.0.1:0 --grpc-address", grpc);
    running.await(() -> TextFiles.read(running.out()).contains("appears below"));
    return running;
  }

  private static Shell.Result vatd(String command, Object... more) {
    return shell.quickVatd(command, ObjectArrays.concat(more, "--grpc=" + grpc));
  }
}
