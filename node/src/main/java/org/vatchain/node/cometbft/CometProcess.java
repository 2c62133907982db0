package org.vatchain.node.cometbft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.vatchain.cdp.Daemons;
import org.vatchain.cdp.LocalFault;

/**
 * A running CometBFT that never outlives this process.
 *
 * <p>Over gRPC, a CometBFT whose application has died keeps its ports and databases, and would go
 * on with a restarted one without a handshake. So a watchdog shares its lifetime with ours: it
 * reads a pipe that only this process holds open, and the kernel closes that however we end.
 */
public final class CometProcess implements AutoCloseable {
  /** After the exec, the shell's {@code $$} is CometBFT. */
  private static final String UNDER_WATCHDOG =
      """
      exec 3<&0
      (read -r _ <&3; kill -KILL $$) > /dev/null 2>&1 &
      exec "$@" < /dev/null 3<&-
      """;

  private static final Duration STOP_PATIENCE = Duration.ofSeconds(10);

  private final Process process;
  private final CometLog log = new CometLog();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  private CometProcess(Process process) {
    this.process = process;
  }

  /**
   * Starts CometBFT on a home.
   *
   * @param scratch for its temporary files
   * @param flags those of {@code cometbft start}, which override {@code config.toml}
   */
  public static CometProcess start(
      CometBinary binary, Path home, Path scratch, List<String> flags) {
    ProcessBuilder builder = binary.command("start", home);
    builder.command().addAll(0, List.of("sh", "-c", UNDER_WATCHDOG, "watchdog"));
    builder.command().addAll(flags);
    // CometBFT reads this only if config.toml has the key.
    builder.environment().put("CMT_LOG_FORMAT", "json");
    // It holds little, and collecting that as often as Go would takes a tenth of its time under
    // load.
    builder.environment().putIfAbsent("GOGC", "300");
    builder.environment().put("TMPDIR", scratch.toAbsolutePath().toString());

    try {
      CometProcess comet = new CometProcess(builder.start());
      Daemons.start("cometbft-log", comet::relayLog);
      return comet;
    } catch (IOException e) {
      throw new LocalFault("cannot start " + binary.executable(), e);
    }
  }

  /** Fails with the cause when CometBFT exits, or halts its consensus and lives on. */
  public CompletableFuture<Void> ended() {
    return ended;
  }

  /** Stops relaying its log. */
  public void silence() {
    log.silence();
  }

  @Override
  public void close() {
    ended.complete(null);
    silence();
    // Process.destroy would also close the watchdog's pipe, leaving no time for a clean stop.
    process.toHandle().destroy();
    process.onExit().completeOnTimeout(process, STOP_PATIENCE.toSeconds(), SECONDS).join();
    process.destroyForcibly().onExit().join();
  }

  private void relayLog() {
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        log.relay(line);
        if (log.consensusHalted()) {
          ended.completeExceptionally(new LocalFault("CometBFT halted: " + log.cause()));
        }
      }
      int status = process.onExit().join().exitValue();
      ended.completeExceptionally(
          new LocalFault("CometBFT exited with status " + status + ": " + log.cause()));
    } catch (IOException e) {
      ended.completeExceptionally(new LocalFault("cannot read CometBFT's log", e));
    }
  }
}
