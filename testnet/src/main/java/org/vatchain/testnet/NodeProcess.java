package org.vatchain.testnet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Longs;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.cdp.LocalFault;
import org.vatchain.client.grpc.Poll;

/**
 * A node's {@code vatd start}, which outlives the command that launched it. A later command finds
 * it again by the process id in its home.
 */
public final class NodeProcess {
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(30);

  private final Path home;

  /** The home must be a real path, since the process is recognised by it. */
  NodeProcess(Path home) {
    this.home = home;
  }

  public Path logFile() {
    return home.resolve("vatd.log");
  }

  /** The process, if it runs. An id that has since gone to another program does not count. */
  public Optional<ProcessHandle> find() {
    if (!Files.exists(pidFile())) {
      return Optional.empty();
    }
    return Optional.ofNullable(Longs.tryParse(TextFiles.read(pidFile()).strip()))
        .flatMap(ProcessHandle::of)
        .filter(process -> commandLine(process).endsWith("\0--home\0" + home + "\0"));
  }

  /** Starts the node in a session of its own, where the terminal's signals do not reach it. */
  Process launch(Path vatd, List<String> flags) {
    List<String> command =
        ImmutableList.<String>builder()
            .add("setsid", vatd.toString(), "start")
            .addAll(flags)
            .add("--home", home.toString())
            .build();
    try {
      Process process =
          new ProcessBuilder(command)
              .redirectInput(new File("/dev/null"))
              .redirectOutput(Redirect.appendTo(logFile().toFile()))
              .redirectErrorStream(true)
              .start();
      HomeFiles.write(pidFile(), process.pid() + "\n");
      return process;
    } catch (IOException e) {
      throw new LocalFault("cannot start a node in " + home, e);
    }
  }

  /** Why the node stopped, which is the last thing that it said. */
  String lastWords() {
    return HomeFiles.lastLine(logFile()).replaceFirst("^vatd: ", "");
  }

  /** Sends SIGKILL to vatd alone, and waits until its CometBFT and engines have followed it. */
  public void kill() {
    find().ifPresent(NodeProcess::kill);
  }

  /** Asks the node to stop, and kills it if it does not. */
  public void stop() {
    find()
        .ifPresent(
            process -> {
              process.destroy();
              if (!Poll.within(STOP_PATIENCE, () -> hasEnded(process))) {
                kill(process);
              }
            });
  }

  private static void kill(ProcessHandle process) {
    List<ProcessHandle> family =
        ImmutableList.<ProcessHandle>builder()
            .add(process)
            .addAll(process.descendants().iterator())
            .build();
    process.destroyForcibly();
    if (!Poll.within(STOP_PATIENCE, () -> family.stream().allMatch(NodeProcess::hasEnded))) {
      throw new LocalFault("process " + process.pid() + " or a child of it outlived SIGKILL");
    }
  }

  /** The JDK gives only its first 4 KiB, which a long class path fills. */
  private static String commandLine(ProcessHandle process) {
    return fromProc(process, "cmdline");
  }

  private static String fromProc(ProcessHandle process, String file) {
    try {
      return new String(
          Files.readAllBytes(Path.of("/proc", Long.toString(process.pid()), file)), UTF_8);
    } catch (IOException ended) {
      return "";
    }
  }

  /**
   * A zombie counts as alive until it is reaped, which in a container may be never. Its ports are
   * free only once its last thread has gone.
   */
  private static boolean hasEnded(ProcessHandle process) {
    String status = fromProc(process, "status");
    return !process.isAlive() || (status.contains("State:\tZ") && status.contains("Threads:\t1\n"));
  }

  private Path pidFile() {
    return home.resolve("vatd.pid");
  }
}
