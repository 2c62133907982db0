package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.vatchain.app.config.TextFiles;

/** From {@code vatd new} to a contract that is upgraded on every save. */
class AuthorIT extends InAShell {
  private static final String CONTRACT = "my work/book/book.js";

  private final String grpc = "127.0.0.1:" + Shell.freePorts();
  private Shell.Running dev;
  private List<String> suggestions;
  private String source;

  @BeforeEach
  void makeContract() {
    suggestions =
        shell
            .vatd("new", "my work/book")
            .ok()
            .lines()
            .filter(line -> line.startsWith("  "))
            .toList();
    source = TextFiles.read(directory.resolve(CONTRACT));
  }

  @Test
  void itsTestsAndTypesPassUntilItIsSpoilt() {
    shell.run("sh", "-c", suggestions.get(0)).testsPassed();
    assertThat(shell.run("sh", "-c", suggestions.get(1)).ok()).startsWith("No type errors");
    if (Size.FULL) {
      Path project = directory.resolve("my work/book");
      shell.run("npm", "install", "--prefix", project, "--no-audit", "--prefer-offline").ok();
      shell.run("npm", "run", "check", "--prefix", project).ok();
      shell.run("sh", "-c", suggestions.get(0)).testsPassed();
    }

    String forgetful =
        source.replace("baggage.get('notes')", "VatData.makeScalarBigMapStore('notes')");
    shell.write(CONTRACT, forgetful + "export const mistyped = () => VatData.makeMap();");
    assertThat(shell.vatd("new", "my work/book").complaint()).contains("book.js exists already");

    Shell.Result failed = shell.run("sh", "-c", suggestions.get(0));
    assertThat(failed.status()).isNotZero();
    assertThat(failed.stdout()).contains("fail 1", "notes survive an upgrade", "hello");
    Shell.Result checked = shell.run("sh", "-c", suggestions.get(1));
    assertThat(checked.complaint()).endsWith("type errors: 1");
    assertThat(checked.stderr())
        .contains("book.js:" + (source.lines().count() + 1) + ": Property 'makeMap' does not");
  }

  @Test
  void everySaveIsDeployedAndEveryMistakeIsPlaced() throws IOException {
    String options = " --api-address 127.0.0.1:0 --grpc-address " + grpc;
    shell.write(CONTRACT, source.replace("sender, note);", "sender, note;"));
    dev = shell.startVatd("dev" + options, CONTRACT);
    dev.await(() -> TextFiles.read(dev.out()).contains("appears below"));
    assertThat(TextFiles.read(dev.out())).containsPattern("Dashboard +http://127.0.0.1:\\d+/\n");
    assertThat(TextFiles.read(dev.err()))
        .contains("book.js:" + lineOf("notes.set(") + ": Unexpected");

    // Shell.write saves by rename, and Files.writeString in place.
    String importing =
        source.replace("notes.get(author)", "shout(notes.get(author))")
            + "import { shout } from './shout.js';\n";
    shell.write(CONTRACT, importing);
    awaitLog("cannot find \"./shout.js\"");
    Path imported = shell.write("my work/book/shout.js", "export const shuot = text => text;");
    awaitLog("book.js:" + importing.lines().count() + ": \"./shout.js\" has no export named");
    Files.writeString(imported, "export const shout = text => text;");
    awaitLog("deployed book");
    assertThat(call("sign hello").ok()).isEqualTo("1");

    Files.writeString(imported, "export const shout = text => text;\n\nnull.boom;");
    awaitLog("book carries on with its old code");
    assertThat(TextFiles.read(dev.err())).contains("shout.js:3: ");
    assertThat(call("sign 5").stderr())
        .contains("book.js:" + lineOf("throw TypeError") + ": TypeError: a note is a string");

    Files.writeString(imported, "export const shout = text => text.toUpperCase();");
    awaitLog("upgraded book");
    assertThat(call("read").ok()).isEqualTo("\"HELLO\"");

    shell.write(CONTRACT, "export function buildRootObject() {\n  throw Error('no start');\n}");
    awaitLog("ERROR book.js:2: Error: no start");
  }

  @Test
  void aNodeThatFailsDuringTheFirstDeploymentSaysWhy() throws IOException {
    String command = "dev --home chain --api-address 127.0.0.1:0 --grpc-address " + grpc;
    dev = shell.startVatd(command, CONTRACT);
    awaitLog("deployed book");
    dev.stop();
    try (Stream<Path> files = Files.walk(directory.resolve("chain"))) {
      for (Path heap : files.filter(file -> file.toString().endsWith(".zst")).toList()) {
        Files.delete(heap);
      }
    }

    assertThat(shell.vatd(command, CONTRACT).complaint()).contains("cannot read the heap snapshot");
  }

  private long lineOf(String text) {
    return source.substring(0, source.indexOf(text) + 1).lines().count();
  }

  private void awaitLog(String text) {
    dev.await(() -> TextFiles.read(dev.err()).contains(text));
  }

  private Shell.Result call(String words) {
    return shell.quickVatd("tx call book " + words + " --from alice --grpc", grpc);
  }
}
