package org.vatchain.node.cometbft;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.chain.Retention;
import org.vatchain.app.chain.UpgradeGate;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.release.Release;
import org.vatchain.app.server.AppServer;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.disk.DirectoryLock;
import org.vatchain.cosmos.store.Heights;
import org.vatchain.cosmos.store.HostReader;

/**
 * Rolls a stopped node back: CometBFT, and then the host, the kernel and the vats.
 *
 * <p>CometBFT stores a block only if its header has the hashes of the block before, so only what it
 * recorded of its last block can be wrong. That alone is undone, however far the application goes
 * back, and the handshake at the next start runs the blocks between again. No block is deleted and
 * the record of what the validator signed is not touched, so nothing is decided or signed twice.
 * Each half does nothing when it is done already, so after a crash the whole can be run again. A
 * file beside the host's store says meanwhile that it must be.
 */
public final class CometRollback {
  private static final Pattern ROLLED_BACK = Pattern.compile("Rolled back state to height (\\d+)");

  /**
   * Where a rollback left a node.
   *
   * @param from the application's height before
   * @param lastBlock the last that CometBFT holds, and runs again at its next start
   */
  public record Result(long from, long height, Hash appHash, @Nullable Long lastBlock) {}

  private CometRollback() {}

  /** The height of a rollback that was interrupted, if one was. */
  public static Optional<Long> unfinished(Home home) {
    return Optional.of(mark(home))
        .filter(Files::exists)
        .map(mark -> HomeFiles.readJson(mark, Long.class));
  }

  /** With no {@code wanted} height, it goes to the one before CometBFT's last block. */
  public static Result run(
      Home home, AppConfig config, Supplier<CometBinary> binary, @Nullable Long wanted) {
    CometHome comet = new CometHome(home);
    Heights heights;
    Long lastBlock = null;
    long height;
    try (DirectoryLock ignored = DirectoryLock.acquire(home.data())) {
      try (HostReader host = HostReader.open(home.host(), Release.CURRENT.stores())) {
        heights = host.heights();
        height = wanted == null ? heights.latest() : wanted;
        // A second rollback does not stop short of one that was interrupted.
        height = Math.min(height, unfinished(home).orElse(height));
        if (comet.usesLevelDb() && new CometRecords(comet.databases()).lastBlock() == height) {
          height--;
        }
        // The application checks these too, but only once CometBFT has been changed.
        Retention.requireUnretired(heights, height, "roll back to");
        UpgradeGate.requireNoUpgradeBetween(
            host.at(Math.min(height + 1, heights.latest())),
            host.at(heights.latest()),
            Release.CURRENT);
      }
      UpgradeGate.requireOwn(home, Release.CURRENT, "roll it back");
      if (comet.hasStarted()) {
        lastBlock = markAndUndoLastBlock(binary.get(), home, height) + 1;
        height = Math.min(height, lastBlock - 1);
      } else if (wanted == null) {
        throw new BadInput("CometBFT keeps no blocks in " + home.root() + ", so give --height");
      } else {
        HomeFiles.write(mark(home), height + "\n");
      }
    }
    try {
      AppServer.rollBack(home, config, height);
    } catch (BadInput refused) {
      // No start could finish it either, and CometBFT alone has lost nothing.
      unmark(home);
      throw refused;
    }
    unmark(home);
    try (HostReader host = HostReader.open(home.host(), Release.CURRENT.stores())) {
      return new Result(heights.latest(), height, host.at(height).appHash(), lastBlock);
    }
  }

  private static long markAndUndoLastBlock(CometBinary binary, Home home, long height) {
    boolean resumed = Files.exists(mark(home));
    HomeFiles.write(mark(home), height + "\n");
    try {
      return undoLastBlock(binary, home);
    } catch (LocalFault refused) {
      if (!resumed) {
        unmark(home);
      }
      throw refused;
    }
  }

  private static Path mark(Home home) {
    return home.host().resolve("rolling-back");
  }

  private static void unmark(Home home) {
    Directories.delete(mark(home));
    Directories.sync(home.host());
  }

  /** Returns the height of CometBFT's state, which is then one below its last block. */
  @CanIgnoreReturnValue
  public static long undoLastBlock(CometBinary binary, Home home) {
    ProcessBuilder builder = binary.command("rollback", home.root());
    CometHome.removeByteOrderMark(home.configToml());
    try {
      Process process = builder.start();
      String said = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
      Matcher height = ROLLED_BACK.matcher(said);
      if (process.onExit().join().exitValue() != 0 || !height.find()) {
        throw new LocalFault(
            "CometBFT cannot undo its last block: "
                + said.lines().findFirst().orElse("").replaceFirst("^ERROR: ", ""));
      }
      return Long.parseLong(height.group(1));
    } catch (IOException e) {
      throw new LocalFault("cannot run " + binary.executable(), e);
    }
  }
}
