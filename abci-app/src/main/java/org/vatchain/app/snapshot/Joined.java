package org.vatchain.app.snapshot;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.vatchain.app.config.Home;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;

/**
 * The time between restoring a peer's snapshot and committing the next block. The join is not over
 * till then, and the node holds nothing that cannot be fetched again. A file beside the host's
 * store marks it, and so comes and goes with that store.
 */
public final class Joined {
  private static final String MARK = "awaiting-first-block";

  private Joined() {}

  public static boolean awaitsFirstBlock(Home home) {
    return Files.exists(home.host().resolve(MARK));
  }

  static void mark(Path hostDirectory) {
    try {
      Files.createFile(hostDirectory.resolve(MARK));
    } catch (IOException e) {
      throw new LocalFault("cannot write in " + hostDirectory, e);
    }
  }

  /** Call this before each commit, by when CometBFT has stored the block. */
  static void unmark(Home home) {
    if (awaitsFirstBlock(home)) {
      Directories.delete(home.host().resolve(MARK));
      Directories.sync(home.host());
    }
  }
}
