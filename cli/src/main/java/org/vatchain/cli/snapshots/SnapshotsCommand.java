package org.vatchain.cli.snapshots;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.snapshot.Snapshots;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cli.HomeOption;
import org.vatchain.cli.node.CometOption;
import org.vatchain.cli.terminal.Columns;
import org.vatchain.cli.terminal.Output;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.home.Dump;
import org.vatchain.node.home.Restoration;
import org.vatchain.sync.Manifest;
import org.vatchain.sync.Progress;
import org.vatchain.sync.SnapshotStore;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd snapshots}. */
@Command(
    name = "snapshots",
    description = "List, take, move and restore a node's state-sync snapshots.",
    footer = {
      "  vatd snapshots list",
      "  vatd snapshots export",
      "  vatd snapshots delete 4000",
      "  vatd snapshots dump latest backup.zip --home a",
      "  vatd snapshots load backup.zip --home b",
      "  vatd snapshots restore 5000 --home b",
      "  vatd snapshots restore backup.zip --home new"
    })
public final class SnapshotsCommand {
  private static final Logger log = LoggerFactory.getLogger(SnapshotsCommand.class);

  @Command(description = "Show the snapshots, the newest first.")
  void list(@Mixin HomeOption home, @Mixin Output output) {
    SnapshotStore store = storeOf(home);
    ArrayNode json = Json.array();
    Columns table = new Columns("HEIGHT", "CHUNKS", "STATE", "COMPRESSED", "HASH");
    for (long height : store.heights().descendingSet()) {
      try {
        Manifest manifest = store.get(height).manifest();
        json.add(describe(manifest));
        table.add(
            height,
            manifest.chunks().size(),
            Progress.megabytes(manifest.stateBytes()),
            Progress.megabytes(manifest.compressedBytes()),
            Text.hex(manifest.hash()));
      } catch (BadInput e) {
        log.warn("{}", e.getMessage());
      }
    }
    output.print(Json.object().set("snapshots", json), table);
  }

  @Command(description = "Take a snapshot now. The node must be stopped.")
  void export(
      @Option(
              names = "--height",
              paramLabel = "H",
              description = "Up to ten blocks back (default: the latest).")
          long height,
      @Mixin HomeOption home,
      @Mixin Output output) {
    AppConfig config = AppConfig.read(home.initialized().appToml());
    output.print(describe(new Snapshots(home.home()).export(config, height).manifest()));
  }

  @Command(
      description =
          "Back up to a new file: a snapshot, the genesis and the later blocks. The node may run.")
  void dump(
      @Parameters(paramLabel = "HEIGHT", description = "A snapshot's, or latest.") String which,
      @Parameters(paramLabel = "FILE") Path file,
      @Mixin HomeOption home,
      @Mixin Output output) {
    Manifest manifest =
        storeOf(home)
            .get(
                heightOf(which, home)
                    .orElseThrow(() -> new BadInput("HEIGHT is a number or latest, not " + which)))
            .manifest();
    create(file);
    OptionalLong lastBlock;
    try {
      lastBlock = Dump.write(new CometHome(home.home()), manifest.height(), file);
    } catch (IOException e) {
      Directories.delete(file);
      throw new LocalFault("cannot write " + file, e);
    } catch (RuntimeException e) {
      Directories.delete(file);
      throw e;
    }
    ObjectNode json = describe(manifest).put("file", file.toString());
    lastBlock.ifPresentOrElse(
        last -> json.put("lastBlock", last),
        () -> log.warn("this node lacks the blocks after it, so the file cannot start a new home"));
    output.print(json);
  }

  @Command(description = "Add a dump's snapshot, which the node then offers to its peers.")
  void load(
      @Parameters(paramLabel = "FILE") Path file, @Mixin HomeOption home, @Mixin Output output) {
    SnapshotStore store = storeOf(home);
    try (Dump dump = Dump.open(file, home.home(), home.home().data().resolve("loading"))) {
      long height = dump.snapshot().manifest().height();
      if (store.heights().contains(height)) {
        throw new BadInput(
            "there is a snapshot of height %s already; remove it with: %s"
                .formatted(height, home.command("snapshots delete " + height)));
      }
      output.print(describe(store.add(dump.snapshot()).manifest()));
    }
  }

  @Command(
      description = {
        "Replace a stopped node's state with a snapshot's.",
        "The next start runs the blocks after it. A dump brings those that the home lacks, and the"
            + " genesis, so it restores a new home too."
      })
  void restore(
      @Parameters(
              paramLabel = "HEIGHT|FILE",
              description = "A snapshot's height, latest, or a dump.")
          String source,
      @Option(
              names = "--app-hash",
              paramLabel = "HASH",
              description = "One that it must have, besides the one in CometBFT's blocks.")
          @Nullable Hash appHash,
      @Mixin CometOption comet,
      @Mixin HomeOption home,
      @Mixin Output output) {
    Restoration restoration = new Restoration(home.initialized(), comet::binary, appHash);
    Restoration.Result result =
        heightOf(source, home)
            .map(restoration::from)
            .orElseGet(() -> restoration.from(Path.of(source)));
    ObjectNode json = describe(result.manifest()).put("lastBlock", result.lastBlock());
    output.print(
        result.setAside() == null ? json : json.put("setAside", result.setAside().toString()));
  }

  @Command(description = "Delete a snapshot.")
  void delete(@Parameters(paramLabel = "HEIGHT") long height, @Mixin HomeOption home) {
    storeOf(home).delete(height);
  }

  private static SnapshotStore storeOf(HomeOption home) {
    return new Snapshots(home.initialized()).store();
  }

  private static Optional<Long> heightOf(String text, HomeOption home) {
    if (!text.equals("latest")) {
      return Optional.ofNullable(Longs.tryParse(text));
    }
    return Optional.of(
        storeOf(home).heights().stream()
            .max(Comparator.naturalOrder())
            .orElseThrow(
                () ->
                    new BadInput(
                        "there is no snapshot; take one with: "
                            + home.command("snapshots export"))));
  }

  private static void create(Path file) {
    try {
      Files.createFile(file);
    } catch (FileAlreadyExistsException e) {
      throw new BadInput(file + " exists already", e);
    } catch (NoSuchFileException e) {
      throw new BadInput("the directory of " + file + " does not exist", e);
    } catch (IOException e) {
      throw new LocalFault("cannot create " + file, e);
    }
  }

  private static ObjectNode describe(Manifest manifest) {
    return Json.object()
        .put("height", manifest.height())
        .put("format", manifest.format())
        .put("hash", Text.hex(manifest.hash()))
        .put("appHash", Text.hex(manifest.appHash()))
        .put("chunks", manifest.chunks().size())
        .put("stateBytes", manifest.stateBytes())
        .put("compressedBytes", manifest.compressedBytes());
  }
}
