package org.vatchain.node.dev;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.vatchain.app.config.Home;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.text.Text;
import org.vatchain.remote.placement.Placement;
import org.vatchain.sync.Staging;

/** Copies of a dev chain's stores, by name, in its home. The stores must be closed meanwhile. */
final class SavedStates {
  private static final int COUNT_MAX = 100;
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,63}");

  /** The histories of so many states are kept, and the rest come back as after a restart. */
  private static final int HISTORIES_MAX = 10;

  private final Home home;
  private final Path directory;
  private final Cache<String, List<DevBlock>> histories =
      CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(HISTORIES_MAX).build();

  SavedStates(Home home) {
    this.home = home;
    this.directory = home.data().resolve("saved");
  }

  void requireRoomFor(String name) {
    requireLocalVats();
    if (!NAME.matcher(name).matches()) {
      throw new BadInput(
          "a state's name is 1 to 64 letters, digits, _ or -, and begins with neither of those, not "
              + Text.quote(name));
    } else if (!names().contains(name) && names().size() >= COUNT_MAX) {
      throw new BadInput(
          "%s states are saved; use a name again, or delete some in %s"
              .formatted(COUNT_MAX, directory));
    }
  }

  void require(String name) {
    requireLocalVats();
    if (!names().contains(name)) {
      throw new BadInput(
          "no state is saved as %s; those saved are %s".formatted(Text.quote(name), names()));
    }
  }

  void save(String name, List<DevBlock> history) {
    Path partial = directory.resolve(".partial");
    Directories.delete(partial);
    copyStores(home.data(), Directories.create(partial));
    Directories.delete(directory.resolve(name));
    try {
      Files.move(partial, directory.resolve(name), ATOMIC_MOVE);
    } catch (IOException e) {
      throw new LocalFault("cannot save the state in " + directory, e);
    }
    histories.put(name, history);
  }

  /** Replaces the stores, and gives the blocks that led to them, as far as they are remembered. */
  List<DevBlock> restore(String name) {
    Staging staging = new Staging(home.data());
    staging.recover();
    copyStores(directory.resolve(name), Directories.create(staging.directory()));
    staging.seal();
    staging.recover();
    return requireNonNullElse(histories.getIfPresent(name), List.of());
  }

  private List<String> names() {
    return Directories.list(directory).stream()
        .map(entry -> entry.getFileName().toString())
        .filter(NAME.asMatchPredicate())
        .toList();
  }

  private void requireLocalVats() {
    if (Placement.existsIn(home.kernel())) {
      throw new BadInput("a chain with remote workers cannot save or restore its state");
    }
  }

  private void copyStores(Path from, Path to) {
    for (Path store : List.of(home.host(), home.kernel())) {
      try (Stream<Path> files = Files.walk(from.resolve(store.getFileName()))) {
        for (Path file : files.toList()) {
          Files.copy(file, to.resolve(from.relativize(file)));
        }
      } catch (IOException e) {
        throw new LocalFault("cannot copy " + from + " to " + to, e);
      }
    }
  }
}
