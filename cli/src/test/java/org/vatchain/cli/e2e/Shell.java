package org.vatchain.cli.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.Vatd;
import org.vatchain.client.grpc.Poll;
import org.vatchain.node.cometbft.CometRpc;

/** Runs the packaged vatd, and other programs, as a user would: in processes of their own. */
final class Shell implements AutoCloseable {
  static final Path VATD =
      Optional.ofNullable(System.getProperty("vatd.archive"))
          .map(archive -> Unpacked.install(Path.of(archive)))
          .orElseGet(() -> Path.of(System.getProperty("vatd.script")));
  static final Duration PATIENCE = Duration.ofMinutes(4);

  /** How many of these a command logs depends on how busy the machine is. */
  private static final Pattern PROGRESS = Pattern.compile("(?m)^.* INFO  still .* \\(\\d+ s\\)\n");

  /** The last port of each range in use, held so that tests in other JVMs keep out of it. */
  private static final List<ServerSocket> claims = new ArrayList<>();

  private final Path directory;
  private final Map<String, String> environment = new TreeMap<>();
  private final List<Running> started = new ArrayList<>();

  /** A finished process. */
  record Result(int status, String stdout, String stderr) {
    @CanIgnoreReturnValue
    String ok() {
      assertThat(status).as("the exit status, after: %s", stderr).isZero();
      return stdout.strip();
    }

    /** It ran Node's test runner, which found tests, and they passed. */
    void testsPassed() {
      assertThat(status).as(stdout + stderr).isZero();
      assertThat(stdout).containsPattern("pass [1-9]");
    }

    JsonNode json() {
      return Json.parse("stdout", ok());
    }

    /** The line that a failure ends with. Nothing went to stdout, and no stack to stderr. */
    String complaint() {
      assertThat(status).as("the exit status, after: %s", stdout).isNotZero();
      assertThat(stdout).isEmpty();
      assertThat(stderr).doesNotContain("\tat ");
      return Iterables.getLast(stderr.lines().toList());
    }
  }

  /** A process that may still run. */
  record Running(Process process, Path out, Path err) {
    Result finish() {
      process.onExit().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
      String stderr = PROGRESS.matcher(TextFiles.read(err)).replaceAll("");
      return new Result(process.exitValue(), TextFiles.read(out), stderr);
    }

    /** Sends SIGTERM. */
    @CanIgnoreReturnValue
    Result stop() {
      process.toHandle().destroy();
      return finish();
    }

    /** Waits until a condition holds, failing at once if the process ends first. */
    void await(BooleanSupplier condition) {
      assertThat(
              Poll.within(PATIENCE, () -> !process.isAlive() || condition.getAsBoolean())
                  && process.isAlive())
          .as(() -> TextFiles.read(err))
          .isTrue();
    }
  }

  /** Everything runs in {@code directory}, which is also where the default home is. */
  Shell(Path directory) {
    this.directory = directory;
  }

  /**
   * A shell of its own below {@code directory}, whose PATH has only Java and the system's tools.
   */
  static Shell withOnlyJava(Path directory) {
    Shell shell = new Shell(directory.resolve("only java"));
    shell.export("PATH", Unpacked.barePath());
    return shell;
  }

  /** Sets a variable for all that is started from now on. */
  void export(String variable, Object value) {
    environment.put(variable, value.toString());
  }

  /** The first of 99 free ports, below the range that the kernel hands to clients. */
  static int freePorts() {
    return IntStream.generate(() -> 100 * ThreadLocalRandom.current().nextInt(100, 260))
        .filter(first -> claim(first + 99))
        .filter(first -> IntStream.range(first, first + 99).allMatch(Shell::isFree))
        .findFirst()
        .orElseThrow();
  }

  /** The options that give a new home the five ports from {@code first} on, each after a space. */
  static String addresses(int first) {
    List<String> listeners = List.of("p2p", "rpc", "abci", "grpc", "api");
    return IntStream.range(0, listeners.size())
        .mapToObj(
            index -> " --%s-address 127.0.0.1:%s".formatted(listeners.get(index), first + index))
        .collect(Collectors.joining());
  }

  /** A node's height, or 0 if it does not answer. */
  static long heightAt(CometRpc node) {
    try {
      return node.status().height();
    } catch (LocalFault notAnswering) {
      return 0;
    }
  }

  /** Runs vatd with the words of {@code command}, and then {@code more}, which may have spaces. */
  Result vatd(String command, Object... more) {
    return startVatd(command, more).finish();
  }

  /**
   * As {@link #vatd}, but in this JVM unless the size is full, since starting one costs far more
   * than a short command. The command must take {@code --home}, and have no relative path, no input
   * and no need of this shell's variables.
   */
  Result quickVatd(String command, Object... more) {
    if (Size.FULL) {
      return vatd(command, more);
    }
    List<String> words = new ArrayList<>(vatdCommand(command, more));
    words.remove(0);
    if (words.stream().noneMatch(word -> word.startsWith("--home"))) {
      words.add("--home=" + defaultHome());
    }
    return executeHere(words);
  }

  /** As {@link #vatd}, with text on its standard input. */
  Result vatdReading(String input, String command, Object... more) {
    return start(input, vatdCommand(command, more)).finish();
  }

  Running startVatd(String command, Object... more) {
    return start("", vatdCommand(command, more));
  }

  /** Starts another program with the words of {@code command}. */
  Running startProgram(Path program, String command) {
    return start(
        "",
        Splitter.on(' ')
            .splitToStream(command)
            .collect(Collectors.toCollection(() -> new ArrayList<>(List.of(program.toString())))));
  }

  Result run(Object... command) {
    return start("", Stream.of(command).map(Object::toString).toList()).finish();
  }

  /** Installs what an npm project's lock file lists. */
  void installPackages(Path project) {
    run("npm", "ci", "--prefix", project, "--ignore-scripts", "--no-audit", "--prefer-offline")
        .ok();
  }

  @CanIgnoreReturnValue
  Path write(String name, String text) {
    HomeFiles.write(directory.resolve(name), text);
    return directory.resolve(name);
  }

  @Override
  public void close() {
    started.forEach(running -> running.process().destroyForcibly().onExit().join());
  }

  private static List<String> vatdCommand(String command, Object... more) {
    return Stream.of(Stream.of(VATD), Splitter.on(' ').splitToStream(command), Stream.of(more))
        .<String>flatMap(words -> words.map(Object::toString))
        .toList();
  }

  private static synchronized Result executeHere(List<String> words) {
    PrintStream stdout = System.out;
    PrintStream stderr = System.err;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    System.setOut(new PrintStream(out, true, UTF_8));
    System.setErr(new PrintStream(err, true, UTF_8));
    try {
      int status =
          assertTimeoutPreemptively(PATIENCE, () -> Vatd.execute(words.toArray(String[]::new)));
      return new Result(
          status, out.toString(UTF_8), PROGRESS.matcher(err.toString(UTF_8)).replaceAll(""));
    } finally {
      System.setOut(stdout);
      System.setErr(stderr);
    }
  }

  private Path defaultHome() {
    return directory.resolve("default home");
  }

  private Running start(String input, List<String> command) {
    String name = "processes/" + started.size();
    Path out = write(name + ".out", "");
    Path err = write(name + ".err", "");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectInput(write(name + ".in", input).toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().keySet().removeIf(variable -> variable.startsWith("VATD_"));
    builder.environment().put("VATD_HOME", defaultHome().toString());
    if (!command.contains("run")) {
      // Several nodes share two cores here, and none runs long enough to repay the optimiser.
      builder.environment().put("VATD_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    }
    builder.environment().putAll(environment);
    try {
      started.add(new Running(builder.start(), out, err));
      return Iterables.getLast(started);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean claim(int port) {
    try {
      return claims.add(new ServerSocket(port, 1, InetAddress.getLoopbackAddress()));
    } catch (IOException taken) {
      return false;
    }
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException e) {
      return false;
    }
  }
}
