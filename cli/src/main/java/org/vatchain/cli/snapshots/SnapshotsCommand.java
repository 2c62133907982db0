package org.vatchain.cli.snapshots;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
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
import org.vatchain.cli.terminal.Columns;
import org.vatchain.cli.terminal.Output;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.sync.Manifest;
import org.vatchain.sync.Progress;
import org.vatchain.sync.SnapshotFile;
import org.vatchain.sync.SnapshotStore;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd snapshots}. */
@Command(
    name = "snapshots",
    description = "List, take, move and restore a node's state-sync snapshots.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  vatd snapshots list",
      "  vatd snapshots export",
      "  vatd snapshots delete 4000",
      "  vatd snapshots dump 5000 5000.snapshot --home a",
      "  vatd snapshots load 5000.snapshot --home b",
      "  vatd snapshots restore 5000 --home b"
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

  @Command(description = "Copy a snapshot to a new file.")
  void dump(
      @Parameters(paramLabel = "HEIGHT") long height,
      @Parameters(paramLabel = "FILE") Path file,
      @Mixin HomeOption home,
      @Mixin Output output) {
    SnapshotFile snapshot = storeOf(home).get(height);
    create(file);
    try {
      snapshot.copyTo(file);
    } catch (IOException | BadInput e) {
      Directories.delete(file);
      throw e instanceof BadInput damaged ? damaged : new LocalFault("cannot write " + file, e);
    }
    output.print(describe(snapshot.manifest()).put("file", file.toString()));
  }

  @Command(description = "Add a dumped snapshot, which the node then offers to its peers.")
  void load(
      @Parameters(paramLabel = "FILE") Path file, @Mixin HomeOption home, @Mixin Output output) {
    SnapshotStore store = storeOf(home);
    SnapshotFile snapshot = new Snapshots(home.home()).open(file);
    long height = snapshot.manifest().height();
    if (store.heights().contains(height)) {
      throw new BadInput(
          "there is a snapshot of height %s already; remove it with: %s"
              .formatted(height, home.command("snapshots delete " + height)));
    }
    output.print(describe(store.add(snapshot).manifest()));
  }

  @Command(
      description = {
        "Replace a stopped node's state with a snapshot's.",
        "At the next start, CometBFT replays the blocks after it, which it must still hold."
      })
  void restore(
      @Parameters(paramLabel = "HEIGHT") long height,
      @Option(
              names = "--app-hash",
              paramLabel = "HASH",
              description = "The trusted one (default: what this node had at that height).")
          @Nullable Hash appHash,
      @Mixin HomeOption home,
      @Mixin Output output) {
    SnapshotFile snapshot = storeOf(home).get(height);
    if (!new CometHome(home.home()).hasStarted()) {
      throw new BadInput(
          "CometBFT has no blocks here, and cannot start from a file; load the snapshot on a"
              + " running node, and use \"vatd join\" for this one");
    }
    new Snapshots(home.home()).restore(snapshot, appHash);
    output.print(describe(snapshot.manifest()));
  }

  @Command(description = "Delete a snapshot.")
  void delete(@Parameters(paramLabel = "HEIGHT") long height, @Mixin HomeOption home) {
    storeOf(home).delete(height);
  }

  private static SnapshotStore storeOf(HomeOption home) {
    return new Snapshots(home.initialized()).store();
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
