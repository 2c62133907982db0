package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that need no node: keys, and vatd's own manners. */
class KeysIT {
  @TempDir Path directory;

  @Test
  void aKeySurvivesExportImportAndRecovery() {
    Shell shell = new Shell(directory);
    JsonNode made = shell.vatdReading("correct horse\n", "keys add alice -o json").json();
    assertThat(made.path("encrypted").asBoolean()).isTrue();

    assertThat(shell.vatdReading("wrong horse\n", "keys export alice").complaint())
        .isEqualTo("vatd: wrong passphrase");
    Path exported =
        shell.write("alice.json", shell.vatdReading("correct horse\n", "keys export alice").ok());
    shell
        .vatdReading("correct horse\r\n", "keys import copy --keyring-backend test", exported)
        .ok();
    shell
        .vatdReading(
            made.path("mnemonic").asText(), "keys add again --recover --keyring-backend test")
        .ok();

    assertThat(shell.vatd("keys list -o json").json().findValues("address"))
        .hasSize(3)
        .containsOnly(made.path("address"));
  }

  @Test
  void aMistakeIsOneLine() {
    Shell shell = new Shell(directory);

    Shell.Result mistyped = shell.vatd("statsu");
    assertThat(mistyped.status()).isEqualTo(2);
    assertThat(mistyped.stderr()).hasLineCount(1).contains("did you mean status?");
    assertThat(shell.vatd("keys add alice").stderr())
        .isEqualTo("vatd: expected a new passphrase for alice on standard input\n");
    assertThat(shell.vatd("start").complaint()).contains("no node is in", "vatd init");
    String nowhere = "127.0.0.1:" + Shell.freePorts();
    assertThat(shell.vatd("status --grpc", nowhere).complaint())
        .contains("no node answers", nowhere);
  }

  @Test
  void itKnowsItsVersionAndCompletesItsCommands() {
    Shell shell = new Shell(directory);
    assertThat(shell.vatd("--version").ok()).matches("vatd \\d+\\.\\d+\\.\\d+.*");
    assertThat(Shell.VATD.getParent().getParent())
        .as("the read-only installation")
        .satisfies(
            root ->
                assertThat(MoreFiles.fileTraverser().breadthFirst(root))
                    .noneMatch(file -> file.toString().endsWith(".jsa")));

    Path script = shell.write("completion.bash", shell.vatd("completion").ok());
    String complete =
        "source \"$0\"; COMP_WORDS=(vatd testnet re); COMP_CWORD=2; COMP_LINE='vatd testnet re';"
            + " _complete_vatd; echo \"${COMPREPLY[@]}\"";
    assertThat(shell.run("bash", "-c", complete, script).ok()).isEqualTo("restart");
  }
}
