package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.vatchain.cdp.BadInput;
import org.vatchain.client.keys.HdPath;
import org.vatchain.client.keys.Mnemonic;

/** The commands that need no node: keys, and vatd's own manners. */
class KeysIT extends InAShell {

  @Test
  void aKeySurvivesExportImportAndRecovery() {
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
  void aMnemonicOnTwoLinesIsNotCutShort() {
    Random random = new Random(1);
    List<String> words =
        Stream.generate(() -> randomPhrase(random))
            .filter(phrase -> isValid(phrase.subList(0, 12)))
            .findFirst()
            .orElseThrow();
    String twoLines =
        String.join(" ", words.subList(0, 12))
            + "\r\n"
            + String.join(" ", words.subList(12, 24))
            + "\n";

    assertThat(shell.vatdReading(twoLines, "keys add lost --recover").complaint())
        .contains("expected a new passphrase");
    assertThat(
            shell
                .vatdReading(twoLines + "correct horse\n", "keys add long --recover -o json")
                .json()
                .path("address")
                .asText())
        .isEqualTo(addressOf(words));
    String shortOne = String.join(" ", words.subList(0, 12)) + "\ncorrect horse\n";
    assertThat(
            shell
                .vatdReading(shortOne, "keys add short --recover -o json")
                .json()
                .path("address")
                .asText())
        .isEqualTo(addressOf(words.subList(0, 12)));
  }

  @Test
  void aMistakeIsOneLine() {

    Shell.Result mistyped = shell.vatd("statsu");
    assertThat(mistyped.status()).isEqualTo(2);
    assertThat(mistyped.stderr()).hasLineCount(1).contains("did you mean status?");
    assertThat(shell.vatd("keys add alice").stderr())
        .isEqualTo("vatd: expected a new passphrase for alice on standard input\n");
    assertThat(shell.vatd("start").complaint()).contains("no node is in", "vatd init");
    assertThat(shell.vatd("status --home mistyped").complaint())
        .contains("mistyped does not exist");
    String nowhere = "127.0.0.1:" + Shell.freePorts();
    assertThat(shell.vatd("status --grpc", nowhere).complaint())
        .contains("no node answers", nowhere);
  }

  @Test
  void itKnowsItsVersionAndCompletesItsCommands() {
    assertThat(shell.vatd("--version").ok()).matches("vatd \\d+\\.\\d+\\.\\d+.*");
    assertThat(Shell.VATD.getParent().getParent())
        .as("the read-only installation")
        .satisfies(
            root ->
                assertThat(MoreFiles.fileTraverser().breadthFirst(root))
                    .noneMatch(file -> file.toString().endsWith(".jsa")));

    // As when an image is saved and loaded, this changes nothing but each jar's ctime.
    shell.run("sh", "-c", "chmod a+r \"$0\"/../lib/*.jar", Shell.VATD.getParent()).ok();
    assertThat(shell.vatd("--version").stderr()).doesNotContain("preparing");

    Path script = shell.write("completion.bash", shell.vatd("completion").ok());
    String complete =
        "source \"$0\"; COMP_WORDS=(vatd testnet re); COMP_CWORD=2; COMP_LINE='vatd testnet re';"
            + " _complete_vatd; echo \"${COMPREPLY[@]}\"";
    assertThat(shell.run("bash", "-c", complete, script).ok()).isEqualTo("restart");
  }

  private static List<String> randomPhrase(Random random) {
    byte[] entropy = new byte[32];
    random.nextBytes(entropy);
    return Splitter.on(' ').splitToList(Mnemonic.fromEntropy(entropy).phrase());
  }

  private static boolean isValid(List<String> words) {
    try {
      return !addressOf(words).isEmpty();
    } catch (BadInput invalid) {
      return false;
    }
  }

  private static String addressOf(List<String> words) {
    return Mnemonic.parse(String.join(" ", words)).derive(HdPath.DEFAULT).address().toString();
  }
}
