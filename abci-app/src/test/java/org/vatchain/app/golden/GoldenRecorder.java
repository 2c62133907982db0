package org.vatchain.app.golden;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import com.google.common.net.HostAndPort;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.util.Timestamps;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.Transport;
import org.vatchain.app.testing.AbciClient;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.text.Json;
import org.vatchain.proto.abci.RequestInitChain;
import org.vatchain.xs.bundler.Bundler;

/**
 * Records a {@link GoldenChain} with a released {@code vatd}, which it drives as an operator and
 * CometBFT would. See docs/testing.md.
 */
final class GoldenRecorder {
  private static final HostAndPort ABCI = HostAndPort.fromString("127.0.0.1:36658");

  private final String vatd = System.getProperty("vatchain.vatd");

  @TempDir Path scratch;

  @Test
  void recordTheChain() throws Exception {
    String release = run("", "--version").strip().replace("vatd ", "");
    List<String> bundles = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      Path source = Files.writeString(scratch.resolve("tiny.js"), "export const n = " + i + ";\n");
      bundles.add(Bundler.bundle(List.of(source)).get(0).json().text());
    }
    Files.delete(scratch.resolve("tiny.js"));
    Files.writeString(
        scratch.resolve(GoldenChain.MISSING_CHUNK),
        bundles.get(2).substring(0, GoldenScript.MISSING_CHUNK_BYTES));
    makeHome();
    runBlocks(GoldenScript.blocks(bundles));
    inHome("snapshots", "export");
    zip(GoldenChain.archiveOf(release));
    assertThat(GoldenChain.archiveOf(release)).isNotEmptyFile();
  }

  private void makeHome() throws Exception {
    inHome("init", "golden", "--chain-id", TestChain.CHAIN_ID);
    for (String name : List.of("authority", "alice", "bob")) {
      Path key = Files.writeString(scratch.resolve("key"), Hash.of(name.getBytes(UTF_8)).hex());
      List<String> words = new ArrayList<>(List.of("keys", "import", name, key.toString()));
      words.addAll(List.of("--home", home().root().toString()));
      if (!name.equals("bob")) {
        words.addAll(List.of("--keyring-backend", "test"));
      }
      run((GoldenChain.PASSPHRASE + "\n").repeat(2), words.toArray(String[]::new));
      Files.delete(key);
      inHome("genesis", "add-account", name, TestChain.WEALTH.toString());
    }
    inHome("genesis", "set-authority", "authority");
    inHome("genesis", "set-params", GoldenScript.PARAMS);
    inHome("genesis", "add-vat", "keeper", "src/test/js/keeper.js", "--bootstrap");
    inHome("genesis", "add-vat", "java-counter", "java:counter");
  }

  private void runBlocks(List<List<ByteString>> blocks) throws Exception {
    Process node =
        new ProcessBuilder(
                vatd,
                "start",
                "--with-comet=false",
                "--abci-address=" + ABCI,
                "--grpc-address=127.0.0.1:0",
                "--api-address=127.0.0.1:0",
                "--halt-height=" + blocks.size(),
                "--home=" + home().root())
            .redirectErrorStream(true)
            .start();
    try (BufferedReader log = node.inputReader(UTF_8);
        OutputStream calls = Files.newOutputStream(scratch.resolve(GoldenChain.CALLS))) {
      assertThat(log.lines().anyMatch(line -> line.contains("waiting for CometBFT"))).isTrue();
      try (AbciClient abci = AbciClient.connect(Transport.SOCKET, ABCI)) {
        exchange(abci, initChain(), calls);
        for (int height = 1; height <= blocks.size(); height++) {
          exchange(abci, TestChain.blockAt(height, blocks.get(height - 1)), calls);
          abci.commit();
        }
      }
      assertThat(node.waitFor()).isZero();
    } finally {
      node.destroyForcibly();
    }
  }

  private RequestInitChain initChain() throws IOException {
    JsonNode genesis = Json.parse("genesis", Files.readString(home().genesisJson()));
    RequestInitChain.Builder request =
        RequestInitChain.newBuilder()
            .setChainId(TestChain.CHAIN_ID)
            .setInitialHeight(1)
            .setTime(Timestamps.fromSeconds(TestChain.GENESIS_SECONDS))
            .setAppStateBytes(ByteString.copyFromUtf8(genesis.path("app_state").toString()));
    request
        .addValidatorsBuilder()
        .setPower(genesis.at("/validators/0/power").asLong())
        .getPubKeyBuilder()
        .setEd25519(ByteString.copyFrom(genesis.at("/validators/0/pub_key/value").binaryValue()));
    return request.build();
  }

  private static void exchange(AbciClient abci, Message request, OutputStream calls)
      throws IOException {
    request.writeDelimitedTo(calls);
    abci.call(request).writeDelimitedTo(calls);
  }

  private void zip(Path archive) throws IOException {
    Directories.create(archive.getParent());
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(archive));
        Stream<Path> files = Files.walk(scratch)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        out.putNextEntry(new ZipEntry(scratch.relativize(file).toString()));
        Files.copy(file, out);
      }
    }
  }

  private Home home() {
    return new Home(scratch.resolve(GoldenChain.HOME));
  }

  private void inHome(String... words) throws Exception {
    run("", ObjectArrays.concat(words, "--home=" + home().root()));
  }

  @CanIgnoreReturnValue
  private String run(String input, String... words) throws Exception {
    Process process =
        new ProcessBuilder(Lists.asList(vatd, words))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(String.join(" ", words)).isZero();
    return output;
  }
}
