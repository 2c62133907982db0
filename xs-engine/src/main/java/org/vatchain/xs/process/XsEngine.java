package org.vatchain.xs.process;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DSYNC;

import com.google.common.annotations.VisibleForTesting;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Shipped;
import org.vatchain.cdp.text.Text;
import org.vatchain.worker.protocol.Program;

/** One worker version's engine, from which processes are started. Thread-safe. */
public final class XsEngine {
  private static final String PROGRAM = "xs-worker";
  private static final String BOOT_HEAP = "boot.heap";

  public static final XsEngine FIRST =
      installed(
          Program.XSNAP_1, "1dfbd2a73e314ae8ae08fc97263b65d44347d6e77d3a9fff907621a2784b3e1d");
  public static final XsEngine SECOND =
      installed(
          Program.XSNAP_2, "3955df17721c98c7786943587cfcd85f4544194263525e14f565445e5f749c06");

  private final Hash fingerprint;
  private final ImmutableList<String> launcher;
  private final Supplier<Path> directory;

  /**
   * @param launcher what runs the program, such as an emulator, or nothing
   * @param directory asked at each start, so that a running node survives the cache's deletion
   */
  private XsEngine(Hash fingerprint, List<String> launcher, Supplier<Path> directory) {
    this.fingerprint = fingerprint;
    this.launcher = ImmutableList.copyOf(launcher);
    this.directory = directory;
  }

  /** An engine on the class path. It is unpacked into the user's cache when first started. */
  private static XsEngine installed(String version, String knownAnswer) {
    Supplier<String> name =
        Suppliers.memoize(
            () -> version + "-" + Hash.of(resource("SHA256SUMS")).hex().substring(0, 20));
    return new XsEngine(
        Text.parseHash(knownAnswer),
        List.of(),
        () -> UserCache.directory(name.get(), empty -> unpack(version, empty)));
  }

  /** Starts a process with lockdown and the supervisor loaded, ready for {@code setBundle}. */
  public XsProcess start() {
    return launch("start", directory.get().resolve(BOOT_HEAP).toString());
  }

  /**
   * Starts a process from what {@link XsProcess#snapshot} wrote. Reads {@code heap} to its end, and
   * leaves it open. The caller vouches for the bytes, by their hash.
   */
  public XsProcess restore(InputStream heap) {
    XsProcess process = launch("restore");
    process.load(heap);
    return process;
  }

  /**
   * Names the engine's behaviour by its {@link KnownAnswer}, which is equal on every CPU. Once a
   * version is released, a change to that takes a new one.
   */
  public Hash fingerprint() {
    return fingerprint;
  }

  /**
   * Checks that the engine behaves here as {@link #fingerprint} says.
   *
   * @throws LocalFault if it does not, when this node must not join a chain
   */
  public void verify() {
    Hash answer = KnownAnswer.compute(this);
    if (!answer.equals(fingerprint())) {
      throw new LocalFault(
          ("the JavaScript engine in %s fails its known-answer check, and would fork the chain: it"
                  + " gives %s, not %s. Delete that directory, or build with another C compiler")
              .formatted(directory.get(), answer, fingerprint()));
    }
  }

  /** The same engine, whose processes get about a tenth of a core that another wants. */
  public XsEngine atLowPriority() {
    return Stream.of("/usr/bin/nice", "/bin/nice")
        .filter(nice -> Files.isExecutable(Path.of(nice)))
        .findFirst()
        .map(nice -> launchedBy(ImmutableList.<String>builder().add(nice).addAll(launcher).build()))
        .orElse(this);
  }

  /** The same engine, run by another program, such as a shell that sets a limit. */
  XsEngine launchedBy(List<String> launcher) {
    return new XsEngine(fingerprint, launcher, directory);
  }

  /** The same version, as another build has left it in a directory. */
  @VisibleForTesting
  XsEngine builtIn(Path other) {
    return new XsEngine(fingerprint, launcher, () -> other);
  }

  static byte[] resource(String name) {
    return Shipped.bytes(XsEngine.class, name);
  }

  private XsProcess launch(String... arguments) {
    return new XsProcess(
        ImmutableList.<String>builder()
            .addAll(launcher)
            .add(directory.get().resolve(PROGRAM).toString())
            .add(arguments)
            .build());
  }

  private static void unpack(String version, Path directory) throws IOException {
    for (String name : List.of(PROGRAM, BOOT_HEAP)) {
      Files.write(directory.resolve(name), resource(version + "/" + name), CREATE_NEW, DSYNC);
    }
    Files.setPosixFilePermissions(
        directory.resolve(PROGRAM), PosixFilePermissions.fromString("rwxr-xr-x"));
  }
}
