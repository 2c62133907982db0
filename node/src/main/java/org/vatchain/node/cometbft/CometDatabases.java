package org.vatchain.node.cometbft;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.vatchain.cdp.disk.Directories;

/** CometBFT's databases, in the directory that its {@code db_dir} names. */
public record CometDatabases(Path directory) {
  /** The files that LevelDB writes even to a database that holds nothing. */
  private static final Pattern BOOKKEEPING = Pattern.compile("(CURRENT|LOCK|LOG|MANIFEST).*");

  public Path state() {
    return directory.resolve("state.db");
  }

  public Path blocks() {
    return directory.resolve("blockstore.db");
  }

  public Path index() {
    return directory.resolve("tx_index.db");
  }

  public Path evidence() {
    return directory.resolve("evidence.db");
  }

  public List<Path> all() {
    return List.of(state(), blocks(), index(), evidence());
  }

  boolean exist() {
    return Files.exists(state());
  }

  /** Whether the block store has been made, and nothing was ever written to it. */
  boolean holdNoBlock() {
    File[] files = blocks().toFile().listFiles();
    return files != null
        && Arrays.stream(files)
            .allMatch(file -> file.length() == 0 || BOOKKEEPING.matcher(file.getName()).matches());
  }

  /** CometBFT then starts from the genesis file again. What it has signed is kept elsewhere. */
  void delete() {
    Directories.delete(state());
    Directories.delete(blocks());
  }
}
