package org.vatchain.app.fuzz;

import static com.google.common.base.Preconditions.checkState;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.vatchain.app.config.Home;
import org.vatchain.app.release.Release;
import org.vatchain.app.snapshot.Snapshots;
import org.vatchain.app.swingset.Mirror;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.store.Archive;
import org.vatchain.cosmos.store.HostReader;
import org.vatchain.cosmos.store.StoreArchive;
import org.vatchain.sync.ArtifactReader;
import org.vatchain.sync.Manifest;
import org.vatchain.sync.Restore;
import org.vatchain.sync.SnapshotFile;
import org.vatchain.sync.Staging;
import org.vatchain.worker.protocol.VatId;

/**
 * Each layer of a snapshot: its file, its manifest, a chunk, the host's artifact and a vat's. Of an
 * artifact, only the bytes that the trusted hash stands for may be accepted.
 */
final class SnapshotsTarget implements Target {
  private static final long HEIGHT = 1;

  private final Path directory = Scratch.directory();
  private final Path restored = directory.resolve("restored");
  private final Disk disk = new Staging(directory).disk();
  private final SnapshotFile honest;
  private final Map<String, byte[]> artifacts = new HashMap<>();
  private final Hash vatHash;

  SnapshotsTarget() {
    Home home = new Home(directory);
    Scratch.chainIn(directory).close();
    honest = new Snapshots(home).export(TestChain.CONFIG, HEIGHT);
    expand(honest.manifest(), honest.chunk(0), artifacts);
    try (HostReader host = HostReader.open(home.host(), Release.CURRENT.stores())) {
      vatHash = Mirror.VATS.get(host.at(HEIGHT), Mirror.id(new VatId(1))).hash();
    }
  }

  @Override
  public List<byte[]> seeds() throws IOException {
    return List.of(
        Target.via(0, Files.readAllBytes(new Home(directory).snapshots().resolve("1.snapshot"))),
        Target.via(1, honest.manifest().encode().array()),
        Target.via(2, honest.chunk(0)),
        Target.via(3, artifacts.get("host")),
        Target.via(4, artifacts.get("v1")));
  }

  @Override
  public void parse(byte[] input) throws IOException {
    byte[] content = Target.contentOf(input);
    InputStream in = new ByteArrayInputStream(content);
    Directories.delete(restored);
    switch (Target.wayOf(input, 5)) {
      case 0 -> {
        SnapshotFile file = SnapshotFile.open(Files.write(restored, content), TestChain.FORMAT);
        expand(file.manifest(), file.chunk(0), new HashMap<>());
      }
      case 1 -> {
        Manifest manifest = Manifest.decode(TestChain.FORMAT, Bytes.wrap(content));
        checkState(Arrays.equals(manifest.encode().array(), content), "a second encoding");
        expand(manifest, honest.chunk(0), new HashMap<>());
      }
      case 2 -> expand(honest.manifest(), content, new HashMap<>());
      case 3 -> {
        StoreArchive.restore(
            disk, restored, Release.CURRENT.stores(), HEIGHT, honest.manifest().appHash(), in);
        requireHonest("host", content, in);
      }
      default -> {
        Archive.restore(disk, restored, vatHash, in);
        requireHonest("v1", content, in);
      }
    }
  }

  @Override
  public void close() {
    Directories.delete(directory);
  }

  private void requireHonest(String artifact, byte[] content, InputStream rest) throws IOException {
    byte[] read = Arrays.copyOf(content, content.length - rest.available());
    checkState(Arrays.equals(read, artifacts.get(artifact)), "a false artifact was accepted");
  }

  private static void expand(Manifest manifest, byte[] chunk, Map<String, byte[]> into) {
    ArtifactReader.Sink sink =
        reader -> {
          for (Manifest.Artifact listed : manifest.artifacts()) {
            into.put(listed.name(), reader.read(listed.name(), InputStream::readAllBytes));
          }
        };
    try (Restore restore = new Restore(manifest, sink)) {
      restore.apply(chunk);
    }
  }
}
