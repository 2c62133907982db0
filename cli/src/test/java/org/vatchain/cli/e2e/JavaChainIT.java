package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.TextFiles;

/** Builds examples/java-chain outside the checkout, and runs it as its README says. */
class JavaChainIT {
  @TempDir Path directory;

  @Test
  void aProjectOfItsOwnBuildsAgainstTheArchiveAndRunsItsVat() {
    try (Shell shell = new Shell(directory)) {
      shell.run("cp", "-R", Path.of("../examples/java-chain").toAbsolutePath(), "project").ok();
      shell.export("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
      Path installation = Shell.VATD.getParent().getParent();
      shell.run("mvn", "-B", "-q", "-f", "project", "package", "-Dvatd.home=" + installation).ok();
      shell.export("VATD_CLASSPATH", directory.resolve("project/target/ballot-chain.jar"));

      int port = Shell.freePorts();
      String init = "init --chain-id ballots --authority admin";
      for (String server : new String[] {"p2p", "rpc", "abci", "grpc", "api"}) {
        init += " --" + server + "-address 127.0.0.1:" + port++;
      }
      shell.vatd("keys add admin --keyring-backend test").ok();
      shell.vatd(init).ok();
      shell.vatd("genesis add-account admin 1000000000ubld").ok();
      shell.vatd("genesis add-vat poll java:ballot").ok();
      Shell.Running node = shell.startVatd("start");
      node.await(() -> TextFiles.read(node.err()).contains("block 1 "));

      assertThat(shell.vatd("tx call poll vote tea --from admin").ok()).isEqualTo("1");
      assertThat(shell.vatd("tx call poll vote coffee --from admin").complaint())
          .endsWith("you have voted already");
    }
  }
}
